#include "ui/history/PeriodBox.h"

#include "ui/style/Label.h"

#include <QDateTimeEdit>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>

#include <array>

namespace countersign::ui {
namespace {

struct RecentPeriod {
    const char* title;
    std::chrono::hours length;
};

constexpr std::array<RecentPeriod, 4> recentPeriods{{{"Last hour", std::chrono::hours(1)},
                                                     {"Last 24 hours", std::chrono::days(1)},
                                                     {"Last 7 days", std::chrono::days(7)},
                                                     {"Last 30 days", std::chrono::days(30)}}};
constexpr int askingItem = recentPeriods.size() + 1;
constexpr int narrowedItem = askingItem + 1;

QDateTimeEdit* makeTimeField(const char* name, os::Time time)
{
    auto* field = named(name, new QDateTimeEdit(QDateTime::fromSecsSinceEpoch(time.time_since_epoch().count())));
    field->setDisplayFormat("yyyy-MM-dd HH:mm:ss");
    field->setCalendarPopup(true);
    return field;
}

os::Time timeIn(const QDateTimeEdit& field)
{
    return os::Time(std::chrono::seconds(field.dateTime().toSecsSinceEpoch()));
}

} // namespace

PeriodBox::PeriodBox()
{
    setAccessibleName("Time");
    setSizeAdjustPolicy(QComboBox::AdjustToContents);
    addItem("Any time");
    for (const RecentPeriod& recent : recentPeriods) {
        addItem(recent.title);
    }
    addItem("Between…");
    reset();
    connect(this, &QComboBox::activated, this, &PeriodBox::choose);
}

void PeriodBox::narrow(os::Time since, os::Time until)
{
    if (period() != Period{since, until}) {
        m_trail.push_back({narrowedItem, {since, until}});
        showChoice();
        emit periodChanged();
    }
}

void PeriodBox::widen()
{
    m_trail.pop_back();
    if (m_trail.empty()) {
        m_trail.emplace_back();
    }
    showChoice();
    emit periodChanged();
}

void PeriodBox::reset()
{
    m_trail = {Choice()};
    showChoice();
}

void PeriodBox::choose(int item)
{
    if (item == askingItem) {
        askForPeriod();
    } else if (item != narrowedItem) {
        m_trail = {Choice{item, {}}};
        if (item > 0) {
            m_trail.back().period.since = os::now() - recentPeriods.at(static_cast<std::size_t>(item - 1)).length;
        }
        showChoice();
        emit periodChanged();
    }
}

void PeriodBox::askForPeriod()
{
    auto* dialog = named("periodDialog", new QDialog(this));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Show the history between");
    auto* since = makeTimeField("since", period().since.value_or(os::now() - std::chrono::days(1)));
    auto* until = makeTimeField("until", period().until.value_or(os::now()));
    auto* problem = named("periodProblem", new Label);
    auto* buttons = new QDialogButtonBox;
    buttons->addButton("Cancel", QDialogButtonBox::RejectRole);
    named("applyPeriod", buttons->addButton("Show", QDialogButtonBox::AcceptRole));
    auto* form = new QFormLayout(dialog);
    form->setContentsMargins(pageMargin, pageMargin, pageMargin, pageMargin);
    form->setSpacing(gap);
    form->addRow(Label::heading("Choose a period"));
    form->addRow("&From", since);
    form->addRow("&Until", until);
    form->addRow(problem);
    form->addRow(buttons);
    problem->hide();

    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this, dialog, since, until, problem] {
        if (timeIn(*since) >= timeIn(*until)) {
            problem->say("The end must come after the start.", Tone::Caution);
            return;
        }
        narrow(timeIn(*since), timeIn(*until));
        dialog->accept();
    });
    showChoice();
    dialog->open();
}

void PeriodBox::showChoice()
{
    removeItem(narrowedItem);
    if (const auto& [since, until] = period(); since && until) {
        addItem(shortPeriodText(*since, *until));
    }
    setCurrentIndex(m_trail.back().item);
}

} // namespace countersign::ui
