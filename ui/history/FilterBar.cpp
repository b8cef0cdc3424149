#include "ui/history/FilterBar.h"

#include "report/Visible.h"
#include "report/Wording.h"
#include "ui/history/PeriodBox.h"
#include "ui/style/Label.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>

namespace countersign::ui {
namespace {

/// Offers the enumerators up to `last`.
template <typename Enum>
void offerEach(QComboBox& box, Enum last)
{
    for (int value = 0; value <= static_cast<int>(last); ++value) {
        box.addItem(toQt(report::nameAsWords(model::nameOf(static_cast<Enum>(value)))), value);
    }
}

template <typename Enum>
std::optional<Enum> chosenIn(const QComboBox& box)
{
    return box.currentIndex() > 0 ? std::optional(static_cast<Enum>(box.currentData().toInt())) : std::nullopt;
}

std::string nameChosenIn(const QComboBox& box)
{
    return box.currentData().toByteArray().toStdString();
}

/// Only ever adds, so that neither the choice nor an open list is disturbed.
void offerNames(QComboBox& box, const std::vector<std::string>& names)
{
    int next = 1;
    for (const std::string& name : names) {
        const QByteArray bytes = QByteArray::fromStdString(name);
        const int offered = box.findData(bytes);
        if (offered < 0) {
            box.insertItem(next, toQt(report::visibleExcerpt(name, 40)), bytes);
        }
        next = (offered < 0 ? next : offered) + 1;
    }
}

PeriodBox* addPeriodBox(QLayout& row)
{
    auto* box = named("timeFilter", new PeriodBox);
    row.addWidget(box);
    return box;
}

} // namespace

FilterBar::FilterBar()
    : m_row(new QHBoxLayout(this))
    , m_period(addPeriodBox(*m_row))
    , m_kind(addBox("kindFilter", "Kind"))
    , m_target(addBox("targetFilter", "Target"))
    , m_agent(addBox("agentFilter", "Agent"))
    , m_approver(addBox("approverFilter", "Approver"))
    , m_class(addBox("classFilter", "Class"))
    , m_verdict(addBox("verdictFilter", "Verdict"))
    , m_outcome(addBox("outcomeFilter", "Outcome"))
{
    m_row->setContentsMargins({});
    m_row->setSpacing(smallGap);
    offerEach(*m_kind, model::entryKinds.back());
    offerEach(*m_class, model::StatementClass::Destructive);
    offerEach(*m_verdict, model::Verdict::Unknown);
    offerEach(*m_outcome, model::RequestState::Withdrawn);
    connect(m_period, &PeriodBox::periodChanged, this, &FilterBar::changed);

    for (QComboBox* box : findChildren<QComboBox*>()) {
        // The bar gives way in a narrow window, and to a long name.
        box->setMinimumWidth(fontMetrics().averageCharWidth() * 9);
        box->setMaxVisibleItems(20);
        connect(box, &QComboBox::currentIndexChanged, this,
                [this, box](int item) { box->setFont(item > 0 ? boldened(font()) : font()); });
    }
}

QComboBox* FilterBar::addBox(const char* name, const QString& subject)
{
    auto* box = named(name, new QComboBox);
    box->setAccessibleName(subject);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMaximumWidth(fontMetrics().averageCharWidth() * 22);
    box->addItem("Any " + subject.toLower());
    m_row->addWidget(box);
    connect(box, &QComboBox::activated, this, &FilterBar::changed);
    return box;
}

model::HistoryFilter FilterBar::filter() const
{
    const auto kind = chosenIn<model::EntryKind>(*m_kind);
    return {.since = m_period->period().since,
            .until = m_period->period().until,
            .kinds = kind ? std::vector{*kind} : std::vector<model::EntryKind>(),
            .target = nameChosenIn(*m_target),
            .agent = nameChosenIn(*m_agent),
            .approver = nameChosenIn(*m_approver),
            .statementClass = chosenIn<model::StatementClass>(*m_class),
            .verdict = chosenIn<model::Verdict>(*m_verdict),
            .state = chosenIn<model::RequestState>(*m_outcome)};
}

void FilterBar::setChoices(const model::FilterChoices& choices)
{
    offerNames(*m_target, choices.targets);
    offerNames(*m_agent, choices.agents);
    offerNames(*m_approver, choices.approvers);
}

void FilterBar::reset()
{
    m_period->reset();
    for (QComboBox* box : {m_kind, m_target, m_agent, m_approver, m_class, m_verdict, m_outcome}) {
        box->setCurrentIndex(0);
    }
}

} // namespace countersign::ui
