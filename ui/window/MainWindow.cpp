#include "ui/window/MainWindow.h"

#include "report/Headline.h"
#include "report/Wording.h"
#include "ui/freeze/FreezeBanner.h"
#include "ui/gaps/GapsPage.h"
#include "ui/history/HistoryPage.h"
#include "ui/keys/KeyPage.h"
#include "ui/link/TrustBanner.h"
#include "ui/queue/QueuePage.h"
#include "ui/style/ElidedLabel.h"
#include "ui/style/TabBar.h"
#include "ui/style/Wording.h"
#include "ui/window/SeparationNotice.h"
#include "ui/window/ShortcutsDialog.h"
#include "ui/window/StatusStrip.h"

#include <QApplication>
#include <QBoxLayout>
#include <QMenu>
#include <QPainter>
#include <QPushButton>
#include <QShortcut>
#include <QToolButton>

namespace countersign::ui {

MainWindow::MainWindow(GateLink& link, KeyHolder& keys)
    : m_tabs(named("pages", new TabBar(gap + 3)))
    , m_lastOutcome(named("lastOutcome", new ElidedLabel))
    , m_menu(named("menu", new QMenu(this)))
    , m_queue(named("queuePage", new QueuePage(link, keys)))
{
    m_tabs->setAccessibleName("Pages");
    addPage("Queue", m_queue);
    addPage("History", named("historyPage", new HistoryPage(link)));
    auto* gaps = named("gapsPage", new GapsPage(link, keys));
    const int gapsPage = addPage("Gaps", gaps);
    const int keyPage = addPage("Key", named("keyPage", new KeyPage(keys, link)));

    auto* header = new QHBoxLayout;
    header->setContentsMargins(0, 0, gap, 0);
    header->setSpacing(pageMargin);
    header->addWidget(m_tabs);
    header->addWidget(m_lastOutcome, 1);
    header->addWidget(new StatusStrip(link, keys));
    auto* freezes = new FreezeBanner(link, keys, this);
    header->addWidget(freezes->freezeButton());
    header->addWidget(makeMenuButton(keys));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(1);
    column->addWidget(new TrustBanner(link.trust()));
    column->addLayout(header);
    column->addWidget(freezes);
    column->addWidget(m_tabs->pages(), 1);
    column->addWidget(new SeparationNotice(link, keys, this));

    connect(m_queue, &QueuePage::sizeChanged, this, &MainWindow::showQueueSize);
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
    showQueueSize(0);
    resize(1120, 720);
}

QAction* MainWindow::addCommand(const QString& text, const QKeySequence& keys)
{
    auto* command = new QAction(text, this);
    command->setShortcut(keys);
    m_menu->insertAction(m_menu->actions().value(0), command);
    addAction(command);
    return command;
}

void MainWindow::present()
{
    setWindowState(windowState() & ~Qt::WindowMinimized);
    show();
    raise();
    activateWindow();
}

void MainWindow::presentRequest(const model::RequestId& id)
{
    // The review behind an open dialog must stay the one that the dialog is about.
    if (QApplication::activeModalWidget() == nullptr) {
        m_tabs->setCurrentIndex(m_tabs->pages()->indexOf(m_queue));
        m_queue->open(id);
    }
    present();
}

void MainWindow::paintEvent(QPaintEvent* /*event*/)
{
    QPainter(this).fillRect(0, m_tabs->pages()->y() - 1, width(), 1, ruleColor());
}

QWidget* MainWindow::makeMenuButton(KeyHolder& keys)
{
    connect(addCommand("&Quit", Qt::CTRL | Qt::Key_Q), &QAction::triggered, &QCoreApplication::quit);
    connect(addCommand("&Close the window", Qt::CTRL | Qt::Key_W), &QAction::triggered, this, &QWidget::close);
    m_menu->insertSeparator(m_menu->actions().constFirst());
    connect(addCommand("&Keyboard shortcuts", Qt::Key_F1), &QAction::triggered, this,
            [this] { (new ShortcutsDialog(this))->open(); });
    connect(addCommand("&Lock the key", Qt::CTRL | Qt::Key_L), &QAction::triggered, &keys, &KeyHolder::lock);

    auto* button = named("menuButton", new QToolButton);
    button->setText("Menu");
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::TabFocus);
    connect(button, &QToolButton::clicked, this, [this, button] {
        m_menu->popup(button->mapToGlobal(QPoint(button->width() - m_menu->sizeHint().width(), button->height())));
    });
    auto* shortcut = new QShortcut(Qt::Key_F10, this);
    shortcut->setWhatsThis("Open the menu");
    connect(shortcut, &QShortcut::activated, button, &QToolButton::click);
    return button;
}

int MainWindow::addPage(const QString& title, QWidget* page)
{
    const int index = m_tabs->addPage(title, page);
    auto* shortcut = new QShortcut(QKeySequence(QString("Ctrl+%1").arg(index + 1)), this);
    shortcut->setWhatsThis("Go to " + title);
    connect(shortcut, &QShortcut::activated, this, [this, index] { m_tabs->setCurrentIndex(index); });
    return index;
}

void MainWindow::showQueueSize(int undecided)
{
    m_tabs->setTabText(0, undecided == 0 ? QString("Queue") : QString("Queue %1").arg(undecided));
    setWindowTitle(undecided == 0 ? QString("Countersign") : QString("Countersign (%1 waiting)").arg(undecided));
    m_waiting = undecided;
    emit waitingChanged();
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
