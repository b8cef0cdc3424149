#include "ui/decide/DecisionBar.h"

#include "ui/decide/DecisionDialog.h"
#include "ui/decide/RuleDialog.h"

#include <QBoxLayout>
#include <QPushButton>

#include <algorithm>

namespace countersign::ui {
namespace {

/// A click that was meant for whatever stood here before must not land on Approve.
constexpr std::chrono::milliseconds wakingTime{1200};

} // namespace

DecisionBar::DecisionBar(const RequestPane& pane, KeyHolder& keys, GateLink& link)
    : m_pane(pane)
    , m_keys(keys)
    , m_link(link)
    , m_hint(named("decisionHint", Label::paragraph()))
    , m_saveRule(named("saveRule", new QPushButton("Save a rule…")))
    , m_reject(named("reject", new QPushButton("Reject…")))
    , m_approve(named("approve", new QPushButton("Approve…")))
{
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins({});
    line->setSpacing(gap);
    line->addWidget(m_hint, 1);
    for (QPushButton* button : {m_saveRule, m_reject, m_approve}) {
        button->setMinimumSize(m_approve->sizeHint().expandedTo(button->sizeHint()) + QSize(pageMargin, smallGap));
        line->addWidget(button);
    }
    m_waking.setSingleShot(true);
    connect(m_saveRule, &QPushButton::clicked, this, &DecisionBar::saveRule);
    connect(m_reject, &QPushButton::clicked, this, [this] { decide(model::DecisionKind::Reject); });
    connect(m_approve, &QPushButton::clicked, this, [this] { decide(model::DecisionKind::Approve); });
    connect(&m_waking, &QTimer::timeout, this, &DecisionBar::refresh);
    connect(&pane, &RequestPane::changed, this, &DecisionBar::refresh);
    connect(&keys, &KeyHolder::changed, this, &DecisionBar::refresh);
    connect(&link, &GateLink::statusChanged, this, &DecisionBar::refresh);
    refresh();
}

void DecisionBar::showEvent(QShowEvent* /*event*/)
{
    m_waking.start(wakingTime);
    refresh();
}

void DecisionBar::refresh()
{
    if (std::exchange(m_document, m_pane.document()) != m_pane.document()) {
        m_waking.start(wakingTime);
    }
    const bool isPending = m_document && m_pane.record()->summary.state == model::RequestState::Pending;
    const QString blocked = isPending ? obstacle() : QString();
    m_reject->setEnabled(isPending && blocked.isEmpty());
    const bool hasOffers = isPending && !m_document->request().evidence.access.offers.empty();
    m_saveRule->setVisible(hasOffers);
    m_saveRule->setEnabled(m_reject->isEnabled());
    m_approve->setEnabled(m_reject->isEnabled() && !m_waking.isActive() && m_pane.hasShownAllSql());

    const auto hint = [this](const QString& text, Tone tone) {
        m_hint->setText(text);
        m_hint->setTone(tone);
    };
    if (!m_reject->isEnabled()) {
        hint(blocked, Tone::Caution);
    } else if (!m_pane.hasShownAllSql() && !m_waking.isActive()) {
        hint("There is more SQL below. Scroll to its end before approving.", Tone::Caution);
    } else if (hasOffers && m_pane.record()->summary.isAwaited) {
        hint("The agent is waiting. With a rule, this can be checked.", Tone::Muted);
    } else if (m_pane.record()->summary.isAwaited) {
        hint("The agent is waiting for your decision.", Tone::Muted);
    } else {
        hint("The agent is no longer waiting. If you approve, this runs once when the agent sends it again.",
             Tone::Muted);
    }
}

QString DecisionBar::obstacle() const
{
    if (QString obstacle = signingObstacle(m_keys, m_link); !obstacle.isEmpty()) {
        return obstacle;
    }
    const auto name = m_keys.nameAmong(m_link.gate()->approvers);
    if (std::ranges::count(m_pane.record()->summary.approvers, name) > 0) {
        return "You have approved this. It needs another approver too.";
    }
    return {};
}

void DecisionBar::decide(model::DecisionKind kind)
{
    (new DecisionDialog(m_document, kind, m_keys, m_link, window()))->open();
}

void DecisionBar::saveRule()
{
    const model::Request& request = m_document->request();
    (new RuleDialog(request.target.name, request.id, request.evidence.access, m_keys, m_link, window()))->open();
}

} // namespace countersign::ui
