#include "ui/keys/KeyActions.h"

#include "ui/keys/PassphraseDialog.h"
#include "ui/keys/RevocationDialog.h"
#include "ui/keys/RotationDialog.h"
#include "ui/style/Label.h"
#include "ui/style/Theme.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QListWidget>
#include <QPushButton>

namespace countersign::ui {

KeyActions::KeyActions(KeyHolder& keys, GateLink& link)
    : m_keys(keys)
    , m_link(link)
    , m_changePassphrase(named("changePassphrase", new QPushButton("Change passphrase…")))
    , m_rotate(named("rotateKey", new QPushButton("Rotate key…")))
    , m_roll(new QWidget)
    , m_list(named("approvers", new QListWidget))
    , m_revoke(named("revokeApprover", new QPushButton("Revoke approver…")))
{
    constexpr int visibleApprovers = 6;
    m_list->setAccessibleName("Approvers of this gate");
    m_list->setFont(codeFont());
    m_list->setSpacing(2);
    m_list->setMaximumHeight(visibleApprovers * (fontMetrics().height() + 2 * m_list->spacing()));

    auto* own = new QHBoxLayout;
    own->addWidget(m_changePassphrase);
    own->addWidget(m_rotate);
    own->addStretch();
    auto* roll = new QVBoxLayout(m_roll);
    roll->setContentsMargins(0, gap, 0, 0);
    roll->setSpacing(gap);
    roll->addWidget(Label::heading("Approvers of this gate"));
    roll->addWidget(m_list);
    roll->addWidget(m_revoke, 0, Qt::AlignLeft);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(gap);
    column->addLayout(own);
    column->addWidget(m_roll);

    connect(m_changePassphrase, &QPushButton::clicked, this,
            [this] { (new PassphraseDialog(m_keys, window()))->open(); });
    connect(m_rotate, &QPushButton::clicked, this, [this] { (new RotationDialog(m_keys, m_link, window()))->open(); });
    connect(m_revoke, &QPushButton::clicked, this, &KeyActions::revokeSelected);
    connect(m_list, &QListWidget::itemSelectionChanged, this, &KeyActions::refresh);
    connect(&keys, &KeyHolder::changed, this, &KeyActions::refresh);
    connect(&link, &GateLink::statusChanged, this, &KeyActions::listApprovers);
    listApprovers();
}

void KeyActions::listApprovers()
{
    const auto& gate = m_link.gate();
    if (auto approvers = gate ? gate->approvers : signing::Approvers(); approvers != m_approvers) {
        m_approvers = std::move(approvers);
        m_list->clear();
        for (const signing::Approver& approver : m_approvers) {
            m_list->addItem(toQt(approver.key.fingerprint()) + "  " + visibleText(approver.name));
        }
    }
    refresh();
}

void KeyActions::refresh()
{
    const bool isInKeychain = m_keys.state() != KeyHolder::State::Demo;
    m_changePassphrase->setVisible(isInKeychain);
    m_rotate->setVisible(isInKeychain);
    m_rotate->setEnabled(m_link.gate().has_value());
    m_roll->setVisible(!m_approvers.empty());
    m_revoke->setEnabled(!m_list->selectedItems().empty() && signingObstacle(m_keys, m_link).isEmpty());
}

void KeyActions::revokeSelected()
{
    const std::string& name = m_approvers.at(static_cast<std::size_t>(m_list->currentRow())).name;
    (new RevocationDialog(signing::revocationOf(name, m_approvers), m_keys, m_link, window()))->open();
}

} // namespace countersign::ui
