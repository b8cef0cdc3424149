#include "ui/history/HistoryPage.h"

#include "ui/history/Activity.h"
#include "ui/history/ExportBar.h"
#include "ui/history/FilterBar.h"
#include "ui/history/HistoryList.h"
#include "ui/history/HistoryWording.h"
#include "ui/history/PeriodBox.h"
#include "ui/history/Timeline.h"
#include "ui/style/Layout.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QListView>
#include <QMenu>
#include <QPainter>
#include <QPushButton>
#include <QShortcut>

#include <numeric>

namespace countersign::ui {
namespace {

constexpr std::chrono::milliseconds typingPause{150};
/// The gate announces only requests, so the page asks for the rest.
constexpr std::chrono::seconds refreshInterval{2};
constexpr int longestSearch = 500;

class Hairline : public QWidget {
public:
    Hairline() { setFixedHeight(1); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override { QPainter(this).fillRect(rect(), ruleColor()); }
};

} // namespace

HistoryPage::HistoryPage(GateLink& link)
    : m_link(link)
    , m_lines(new HistoryModel(link, this))
    , m_activity(new Activity(link, this))
    , m_disconnected(named("listNotice", new Placeholder))
    , m_filters(new FilterBar)
    , m_text(named("search", new QLineEdit))
    , m_timeline(named("timeline", new Timeline))
    , m_status(named("historyStatus", Label::paragraph()))
    , m_clear(named("clearFilters", new QPushButton("Clear")))
    , m_reload(named("reloadHistory", new QPushButton))
    , m_pane(new EntryPane(link))
    , m_export(new ExportBar(link.socket()))
{
    addWidget(m_disconnected);
    addWidget(makeBrowser());
    connectFilters();
    connectAnswers();
    followConnection();
}

QWidget* HistoryPage::makeBrowser()
{
    QVBoxLayout* column = flushColumn(new QWidget, 0);
    auto* top = new QHBoxLayout;
    column->addLayout(top);
    top->setContentsMargins(gap, smallGap, gap, smallGap);
    top->setSpacing(smallGap);
    top->addWidget(m_filters);
    top->addStretch();
    top->addWidget(makeExportButton());
    m_pane->setContentsMargins(pageMargin, gap, pageMargin, gap);
    column->addWidget(m_export);
    column->addWidget(new Hairline);
    column->addWidget(besideEachOther(makeListColumn(), m_pane), 1);
    return column->parentWidget();
}

QWidget* HistoryPage::makeListColumn()
{
    m_text->setAccessibleName("Search the history");
    m_text->setPlaceholderText("Search the history");
    m_text->setMaxLength(longestSearch);
    m_clear->setAccessibleName("Clear the search and the filters");
    QVBoxLayout* column = flushColumn(new QWidget, 0);
    auto* head = new QVBoxLayout;
    column->addLayout(head);
    head->setContentsMargins(gap, gap, gap, smallGap);
    head->setSpacing(smallGap);
    auto* searchRow = new QHBoxLayout;
    head->addLayout(searchRow);
    searchRow->addWidget(m_text, 1);
    searchRow->addWidget(m_clear);
    for (QWidget* part : std::initializer_list<QWidget*>{m_timeline, m_status, m_reload}) {
        head->addWidget(part);
    }
    column->addWidget(new Hairline);
    column->addWidget(makeHistoryList(*m_lines, *m_pane), 1);
    return column->parentWidget();
}

QPushButton* HistoryPage::makeExportButton()
{
    auto* button = named("export", new QPushButton("Export all"));
    auto* menu = named("exportMenu", new QMenu(button));
    menu->addAction("&JSON Lines, to verify offline…", this,
                    [this] { m_export->begin(model::ExportFormat::JsonLines); });
    menu->addAction("&CSV, for a spreadsheet…", this, [this] { m_export->begin(model::ExportFormat::Csv); });
    menu->addSeparator();
    // A ledger with entries left out could not be told from one that was tampered with.
    menu->addAction("Both hold the whole ledger, whatever the search and the filters")->setEnabled(false);
    button->setMenu(menu);
    connect(m_export, &ExportBar::runningChanged, button,
            [this, button] { button->setDisabled(m_export->isRunning()); });
    return button;
}

void HistoryPage::connectFilters()
{
    m_typingPause.setSingleShot(true);
    m_typingPause.setInterval(typingPause);
    connect(m_text, &QLineEdit::textEdited, &m_typingPause, qOverload<>(&QTimer::start));
    connect(&m_typingPause, &QTimer::timeout, this, &HistoryPage::search);
    connect(m_text, &QLineEdit::returnPressed, this, &HistoryPage::search);
    connect(m_filters, &FilterBar::changed, this, &HistoryPage::search);
    connect(m_reload, &QPushButton::clicked, this, &HistoryPage::search);
    connect(m_timeline, &Timeline::narrowed, &m_filters->period(), &PeriodBox::narrow);
    connect(m_timeline, &Timeline::widened, &m_filters->period(), &PeriodBox::widen);
    connect(m_clear, &QPushButton::clicked, this, [this] {
        m_filters->reset();
        m_text->clear();
        m_text->setFocus();
        search();
    });
    auto* shortcut = new QShortcut(QKeySequence::Find, this);
    shortcut->setWhatsThis("Search the history");
    connect(shortcut, &QShortcut::activated, this, [this] {
        m_text->setFocus();
        m_text->selectAll();
    });
}

void HistoryPage::connectAnswers()
{
    connect(m_lines, &HistoryModel::statusChanged, this, &HistoryPage::showStatus);
    connect(m_lines, &HistoryModel::grown, this, [this] {
        m_activity->count(m_filter.value_or(model::HistoryFilter()));
        fetchChoices();
    });
    connect(m_activity, &Activity::counted, this, [this](const model::Timeline& timeline) {
        m_timeline->setActivity(timeline);
        m_total = std::reduce(timeline.counts.begin(), timeline.counts.end());
        showStatus();
    });
    connect(m_activity, &Activity::failed, this,
            [this](const QString& problem) { m_timeline->setNotice("No timeline: " + problem); });
    connect(&m_link, &GateLink::statusChanged, this, &HistoryPage::followConnection);
    connect(&m_link, &GateLink::changed, this, &HistoryPage::refresh);
    auto* ticker = new QTimer(this);
    connect(ticker, &QTimer::timeout, this, &HistoryPage::refresh);
    ticker->start(refreshInterval);
}

void HistoryPage::showEvent(QShowEvent* event)
{
    QStackedWidget::showEvent(event);
    refresh();
}

void HistoryPage::search()
{
    m_typingPause.stop();
    model::HistoryFilter filter = m_filters->filter();
    filter.text = m_text->text().trimmed().toStdString();
    m_filter = filter;
    m_total.reset();
    m_lines->search(filter);
    m_activity->count(filter);
    fetchChoices();
}

void HistoryPage::refresh()
{
    if (!isVisible() || !m_link.gate()) {
        return;
    }
    if (m_filter) {
        m_lines->refresh();
    } else {
        m_timeline->setNotice("Counting…");
        search();
    }
}

/// Without them a filter only has fewer names to offer, and the list tells what is wrong.
void HistoryPage::fetchChoices()
{
    m_link.call(control::ListFilterChoices{}, this, [this](const control::ReplyBody& reply) {
        if (const auto* choices = std::get_if<model::FilterChoices>(&reply)) {
            m_filters->setChoices(*choices);
        }
    });
}

void HistoryPage::followConnection()
{
    m_disconnected->setNotice(connectionNotice(m_link));
    setCurrentIndex(m_link.gate() ? 1 : 0);
    if (m_link.gate()) {
        refresh();
    } else {
        // The next gate to answer may have another ledger.
        m_filter.reset();
        m_lines->clear();
    }
}

void HistoryPage::showStatus()
{
    const bool isEmpty = m_lines->rowCount() == 0;
    const bool hasFailed = !m_lines->problem().isEmpty();
    if (hasFailed) {
        m_status->say(isEmpty ? "Not read" : "The list may be incomplete: " + m_lines->problem(), Tone::Caution);
    } else if (m_lines->isSearching()) {
        m_status->say("Searching…", Tone::Muted);
    } else {
        m_status->say(m_total ? entriesText(*m_total) : "Counting…", Tone::Muted);
    }
    m_reload->setText(hasFailed ? "Try again" : "Show newer entries");
    m_reload->setVisible(hasFailed || m_lines->isBehind());
    m_clear->setEnabled(m_filter && m_filter != model::HistoryFilter());
    if (isEmpty) {
        m_pane->showNotice(emptyNotice());
    }
}

Notice HistoryPage::emptyNotice() const
{
    if (!m_lines->problem().isEmpty()) {
        return {"The history could not be read", m_lines->problem() + "\nThe gate's log may say more."};
    }
    if (!m_filter || m_lines->isSearching()) {
        return {"Reading the history…", "It comes from the gate's ledger."};
    }
    if (m_filter == model::HistoryFilter()) {
        return {"Nothing has happened yet", "Each request, refusal, login failure and change of rules comes here."};
    }
    return {"Nothing matches", "An entry must have all of the words and meet every filter. Clear shows them all."};
}

} // namespace countersign::ui
