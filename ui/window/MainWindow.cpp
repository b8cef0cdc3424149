#include "ui/window/MainWindow.h"

#include "report/Headline.h"
#include "report/Wording.h"
#include "ui/gaps/GapsPage.h"
#include "ui/history/HistoryPage.h"
#include "ui/keys/KeyPage.h"
#include "ui/queue/QueuePage.h"
#include "ui/style/TabBar.h"
#include "ui/style/Wording.h"
#include "ui/window/StatusStrip.h"

#include <QBoxLayout>
#include <QPainter>
#include <QShortcut>

namespace countersign::ui {

MainWindow::MainWindow(GateLink& link, KeyHolder& keys)
    : m_tabs(named("pages", new TabBar(gap + 3)))
    , m_lastOutcome(named("lastOutcome", new Label))
{
    auto* queue = named("queuePage", new QueuePage(link, keys));
    addPage("Queue", queue);
    addPage("History", named("historyPage", new HistoryPage(link)));
    auto* gaps = named("gapsPage", new GapsPage(link, keys));
    const int gapsPage = addPage("Gaps", gaps);
    const int keyPage = addPage("Key", named("keyPage", new KeyPage(keys, link)));
    m_lastOutcome->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    auto* header = new QHBoxLayout;
    header->setContentsMargins(0, 0, pageMargin, 0);
    header->setSpacing(pageMargin);
    header->addWidget(m_tabs);
    header->addWidget(m_lastOutcome, 1);
    header->addWidget(new StatusStrip(link, keys));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(1);
    column->addLayout(header);
    column->addWidget(m_tabs->pages(), 1);

    connect(queue, &QueuePage::sizeChanged, this, &MainWindow::showQueueSize);
    connect(gaps, &GapsPage::sizeChanged, this, [this, gapsPage](int open) {
        m_tabs->setTabText(gapsPage, open == 0 ? QString("Gaps") : QString("Gaps %1").arg(open));
    });
    connect(&link, &GateLink::performed, this, [this](const QString& message, const model::RequestId& superseded) {
        m_superseded = superseded;
        m_lastOutcome->say(message, Tone::Muted);
    });
    connect(&link, &GateLink::changed, this, &MainWindow::reportOutcome);
    connect(&keys, &KeyHolder::changed, this, [this, &keys, keyPage] {
        if (keys.state() == KeyHolder::State::Missing || keys.state() == KeyHolder::State::Unavailable) {
            m_tabs->setCurrentIndex(keyPage);
        }
    });
    connect(new QShortcut(QKeySequence(Qt::CTRL | Qt::Key_L), this), &QShortcut::activated, &keys, &KeyHolder::lock);
    connect(new QShortcut(QKeySequence(Qt::CTRL | Qt::Key_Q), this), &QShortcut::activated, this, &QWidget::close);
    showQueueSize(0);
    resize(1120, 720);
}

void MainWindow::paintEvent(QPaintEvent* /*event*/)
{
    QPainter(this).fillRect(0, m_tabs->pages()->y() - 1, width(), 1, ruleColor());
}

int MainWindow::addPage(const QString& title, QWidget* page)
{
    const int index = m_tabs->addPage(title, page);
    connect(new QShortcut(QKeySequence(QString("Ctrl+%1").arg(index + 1)), this), &QShortcut::activated, this,
            [this, index] { m_tabs->setCurrentIndex(index); });
    return index;
}

void MainWindow::showQueueSize(int undecided)
{
    m_tabs->setTabText(0, undecided == 0 ? QString("Queue") : QString("Queue %1").arg(undecided));
    setWindowTitle(undecided == 0 ? QString("Countersign") : QString("Countersign (%1 waiting)").arg(undecided));
}

/// A decided request leaves the queue at once, so this is where the operator sees how it ended.
void MainWindow::reportOutcome(const model::RequestSummary& summary)
{
    const bool isSuperseded = summary.id == m_superseded && summary.state == model::RequestState::Withdrawn;
    if (!model::isUndecided(summary.state) && !isSuperseded) {
        const Tone tone = toneOf(summary.state);
        m_lastOutcome->say(toQt(report::stateText(summary.state)) + ": " + toQt(report::title(summary)),
                           tone == Tone::Neutral ? Tone::Muted : tone);
    }
}

} // namespace countersign::ui
