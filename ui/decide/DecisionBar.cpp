#include "ui/decide/DecisionBar.h"

#include "ui/decide/DecisionDialog.h"
#include "ui/decide/RuleDialog.h"
#include "ui/decide/Standing.h"

#include <QBoxLayout>
#include <QPushButton>

#include <algorithm>

namespace countersign::ui {
namespace {

/// A click that was meant for whatever stood here before must not land on Approve.
constexpr std::chrono::milliseconds wakingTime{1200};

} // namespace

DecisionBar::DecisionBar(RequestPane& pane, KeyHolder& keys, GateLink& link)
    : m_pane(pane)
    , m_keys(keys)
    , m_link(link)
    , m_signatures(named("signatures", Label::paragraph()))
    , m_hint(named("decisionHint", Label::paragraph()))
    , m_showUnseen(named("showUnseen", new QPushButton("Show me")))
    , m_saveRule(named("saveRule", new QPushButton("Save a rule…")))
    , m_reject(named("reject", new QPushButton("Reject…")))
    , m_approve(named("approve", new QPushButton("Approve…")))
{
    m_signatures->setFont(boldened(font()));
    m_showUnseen->setAccessibleName("Show the SQL that has not been on the screen");
    auto* words = new QVBoxLayout;
    words->setSpacing(0);
    words->addWidget(m_signatures);
    words->addWidget(m_hint);
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins({});
    line->setSpacing(gap);
    line->addLayout(words, 1);
    for (QPushButton* button : {m_showUnseen, m_saveRule, m_reject, m_approve}) {
        button->setMinimumSize(m_approve->sizeHint().expandedTo(button->sizeHint()) + QSize(pageMargin, smallGap));
        line->addWidget(button);
    }
    m_waking.setSingleShot(true);
    connect(m_showUnseen, &QPushButton::clicked, &pane, &RequestPane::revealUnseenSql);
    connect(m_saveRule, &QPushButton::clicked, this, &DecisionBar::saveRule);
    connect(m_reject, &QPushButton::clicked, this, [this] { decide(model::DecisionKind::Reject); });
    connect(m_approve, &QPushButton::clicked, this, [this] { decide(model::DecisionKind::Approve); });
    connect(&m_waking, &QTimer::timeout, this, &DecisionBar::refresh);
    connect(&m_countdown, &QTimer::timeout, this, &DecisionBar::refresh);
    connect(&pane, &RequestPane::changed, this, &DecisionBar::refresh);
    connect(&keys, &KeyHolder::changed, this, &DecisionBar::refresh);
    connect(&link, &GateLink::statusChanged, this, &DecisionBar::refresh);
    m_countdown.start(std::chrono::seconds(1));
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
    const bool isPending = m_document && summary().state == model::RequestState::Pending;
    const QString obstacle = isPending ? signingObstacle(m_keys, m_link) : QString();
    const bool canSign = isPending && obstacle.isEmpty();
    const bool mayApprove = canSign && !hasApproved() && !m_waking.isActive();
    const QString unseen = mayApprove ? m_pane.unseenSql() : QString();
    m_reject->setEnabled(canSign);
    m_saveRule->setVisible(isPending && hasOffers());
    m_saveRule->setEnabled(canSign);
    m_approve->setEnabled(mayApprove && unseen.isEmpty());
    if (unseen.isEmpty() && m_showUnseen->hasFocus()) {
        // Otherwise the focus would pass to the next button, and one more press of the key would work that.
        setFocus();
    }
    m_showUnseen->setVisible(!unseen.isEmpty());
    m_signatures->say(isPending ? signaturesText(summary()) : QString(), Tone::Neutral);

    const QString warning = canSign ? unseen : obstacle;
    m_hint->setText(canSign && warning.isEmpty() ? adviceText() : warning);
    m_hint->setTone(warning.isEmpty() ? Tone::Muted : Tone::Caution);
}

const model::RequestSummary& DecisionBar::summary() const
{
    return m_pane.record().value().summary;
}

bool DecisionBar::hasOffers() const
{
    return !m_document->request().evidence.access.offers.empty();
}

bool DecisionBar::hasApproved() const
{
    return std::ranges::count(summary().approvers, m_keys.nameAmong(m_link.gate().value().approvers)) > 0;
}

QString DecisionBar::adviceText() const
{
    if (hasApproved()) {
        return "You have approved this. It needs another approver too.";
    }
    return waitingText(summary(), m_document->request(), os::now()) +
           (hasOffers() ? " With a rule, this can be checked." : "");
}

void DecisionBar::decide(model::DecisionKind kind)
{
    auto* dialog = new DecisionDialog(m_document, kind, m_keys, m_link, window());
    dialog->follow(summary());
    dialog->open();
}

void DecisionBar::saveRule()
{
    const model::Request& request = m_document->request();
    (new RuleDialog(request.target.name, request.id, request.evidence.access, m_keys, m_link, window()))->open();
}

} // namespace countersign::ui
