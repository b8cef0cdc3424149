#include "ui/gaps/TargetCheck.h"

#include "ui/access/AccessView.h"
#include "ui/decide/RuleDialog.h"
#include "ui/review/Overview.h"
#include "ui/style/Layout.h"
#include "ui/style/Panel.h"
#include "ui/style/Placeholder.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QStackedWidget>

namespace countersign::ui {
namespace {

QWidget* makeCheckResult(const model::Access& access)
{
    auto* result = new QWidget;
    auto* column = flushColumn(result, gap);
    column->addWidget(makeVerdicts(access));
    column->addWidget(new Card(makeAccessView(access)), 1);
    return result;
}

} // namespace

TargetCheck::TargetCheck(std::string target, KeyHolder& keys, GateLink& link, QWidget* parent)
    : QDialog(parent)
    , m_target(std::move(target))
    , m_keys(keys)
    , m_link(link)
    , m_states(new QStackedWidget)
    , m_placeholder(named("checkNotice", new Placeholder))
    , m_hint(Label::paragraph({}, Tone::Caution))
    , m_saveRule(named("saveTargetRule", new QPushButton("Save a rule…")))
    , m_again(named("checkAgain", new QPushButton("Check again")))
{
    setObjectName("targetCheck");
    setWindowTitle("Check target");
    setAttribute(Qt::WA_DeleteOnClose);
    m_states->addWidget(m_placeholder);

    auto* close = named("closeCheck", new QPushButton("Close"));
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_hint, 1);
    for (QPushButton* button : {m_saveRule, m_again, close}) {
        button->setAutoDefault(false);
        buttons->addWidget(roomy(button));
    }
    auto* column = pageColumn(this);
    column->addWidget(Label::heading("Access to " + visibleText(m_target) + ", as it stands"));
    column->addWidget(m_states, 1);
    column->addLayout(buttons);
    resize(parent->size() - QSize(6 * pageMargin, 4 * pageMargin));

    connect(m_saveRule, &QPushButton::clicked, this, &TargetCheck::saveRules);
    connect(m_again, &QPushButton::clicked, this, &TargetCheck::start);
    connect(close, &QPushButton::clicked, this, &TargetCheck::reject);
    connect(&link, &GateLink::statusChanged, this, &TargetCheck::refresh);
    start();
}

void TargetCheck::start()
{
    delete std::exchange(m_result, nullptr);
    m_access.reset();
    m_placeholder->setNotice({"Checking…", "The gate is trying every relation on the twin, as each persona. No row of "
                                           "the target is read or changed. A large schema takes a while."});
    m_again->setEnabled(false);
    refresh();
    m_link.call(control::CheckTarget{m_target}, this, [this](const control::ReplyBody& reply) { receive(reply); });
}

void TargetCheck::receive(const control::ReplyBody& reply)
{
    if (const auto* access = std::get_if<model::Access>(&reply)) {
        m_access = *access;
        m_result = makeCheckResult(*access);
        m_states->setCurrentIndex(m_states->addWidget(m_result));
    } else {
        m_placeholder->setNotice({"The target could not be checked",
                                  failureText(reply) + "\nIts access is unknown. The gate's log may say more."});
    }
    m_again->setEnabled(true);
    refresh();
}

void TargetCheck::refresh()
{
    const bool hasOffers = m_access && !m_access->offers.empty();
    m_hint->setText(hasOffers ? signingObstacle(m_keys, m_link) : QString());
    m_saveRule->setVisible(hasOffers);
    m_saveRule->setEnabled(m_hint->text().isEmpty());
}

void TargetCheck::saveRules()
{
    auto* dialog = new RuleDialog(m_target, {}, m_access.value(), m_keys, m_link, this);
    connect(dialog, &QDialog::accepted, this, &TargetCheck::start);
    dialog->open();
}

} // namespace countersign::ui
