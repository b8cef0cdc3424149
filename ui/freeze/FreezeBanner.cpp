#include "ui/freeze/FreezeBanner.h"

#include "ui/freeze/FreezeDialog.h"
#include "ui/freeze/FreezeWording.h"
#include "ui/freeze/LiftDialog.h"
#include "ui/style/Label.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>
#include <QShortcut>

#include <algorithm>

namespace countersign::ui {
namespace {

using StandingFreezes = std::vector<model::StandingFreeze>;

/// The freeze of all agents leads, where there is one.
StandingFreezes widestFirst(StandingFreezes freezes)
{
    std::ranges::sort(freezes, {}, &model::StandingFreeze::agent);
    return freezes;
}

bool isOfSeveralAgents(const StandingFreezes& freezes)
{
    return freezes.size() > 1 && !freezes.front().agent.empty();
}

QString bannerTitle(const StandingFreezes& freezes)
{
    const model::StandingFreeze& first = freezes.front();
    const QString who = isOfSeveralAgents(freezes) ? QString("%1 agents are").arg(freezes.size())
                                                   : partyOf(first) + (first.agent.empty() ? " are" : " is");
    return who + " frozen: only reads pass";
}

QString bannerDetail(const StandingFreezes& freezes)
{
    QStringList agents;
    for (const model::StandingFreeze& freeze : freezes) {
        if (!freeze.agent.empty()) {
            agents << visibleText(freeze.agent);
        }
    }
    if (isOfSeveralAgents(freezes)) {
        return agents.join(", ");
    }
    return dotted(
        {originOf(freezes.front()), freezes.size() > 1 ? "Also frozen by name: " + agents.join(", ") : QString()});
}

} // namespace

FreezeBanner::FreezeBanner(GateLink& link, KeyHolder& keys, QWidget* window)
    : QWidget(window)
    , m_link(link)
    , m_keys(keys)
    , m_title(named("freezeTitle", new Label({}, Tone::Caution)))
    , m_detail(named("freezeDetail", Label::paragraph()))
    , m_freeze(named("freeze", new QPushButton("Freeze…", window)))
    , m_lift(named("lift", new QPushButton("Lift…")))
{
    setObjectName("freezeBanner");
    m_title->setFont(boldened(font()));
    m_detail->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_freeze->setAccessibleName("Freeze agents");
    m_lift->setAccessibleName("Lift a freeze");

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(pageMargin, smallGap, pageMargin, smallGap);
    row->setSpacing(pageMargin);
    row->addWidget(m_title);
    row->addWidget(m_detail, 1);
    row->addWidget(m_lift);

    auto* shortcut = new QShortcut(QKeySequence(Qt::CTRL | Qt::SHIFT | Qt::Key_F), window);
    shortcut->setWhatsThis("Freeze");
    connect(shortcut, &QShortcut::activated, m_freeze, &QPushButton::click);
    connect(m_freeze, &QPushButton::clicked, this,
            [this, window] { (new FreezeDialog(m_list.agents, m_keys, m_link, window))->open(); });
    connect(m_lift, &QPushButton::clicked, this,
            [this, window] { (new LiftDialog(m_list.freezes, m_keys, m_link, window))->open(); });
    connect(&link, &GateLink::subscribed, this, &FreezeBanner::fetch);
    connect(&link, &GateLink::freezesChanged, this, &FreezeBanner::display);
    connect(&link, &GateLink::statusChanged, this, &FreezeBanner::refreshButtons);
    connect(&keys, &KeyHolder::changed, this, &FreezeBanner::refreshButtons);
    hide();
    refreshButtons();
}

void FreezeBanner::paintEvent(QPaintEvent* /*event*/)
{
    QPainter(this).fillRect(rect(), washOf(Tone::Caution));
}

void FreezeBanner::fetch()
{
    m_link.call(control::ListFreezes{}, this, [this](const control::ReplyBody& reply) {
        if (const auto* list = std::get_if<control::FreezeList>(&reply)) {
            display(*list);
        }
    });
}

void FreezeBanner::display(const control::FreezeList& list)
{
    m_list = {widestFirst(list.freezes), list.agents};
    if (!m_list.freezes.empty()) {
        m_title->setText(bannerTitle(m_list.freezes));
        m_detail->setText(bannerDetail(m_list.freezes));
        setAccessibleName(m_title->text());
    }
    setVisible(!m_list.freezes.empty());
}

void FreezeBanner::refreshButtons()
{
    const QString obstacle = signingObstacle(m_keys, m_link);
    m_freeze->setEnabled(obstacle.isEmpty());
    m_freeze->setToolTip(obstacle.isEmpty() ? "Withdraw what is pending, and refuse all but reads (Ctrl+Shift+F)"
                                            : obstacle);
    m_lift->setEnabled(obstacle.isEmpty());
    m_lift->setToolTip(obstacle);
}

} // namespace countersign::ui
