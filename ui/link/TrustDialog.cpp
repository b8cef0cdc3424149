#include "ui/link/TrustDialog.h"

#include "ui/style/Label.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QPushButton>

namespace countersign::ui {
namespace {

constexpr int trustDialogWidth = 720;

struct TrustAdvice {
    QString steps;
    /// What the operator compares or keeps.
    QString evidence;
    QString consent;
    QString action;
};

TrustAdvice adviceOn(const GateTrust& trust)
{
    if (!trust.stranger().empty()) {
        return {"If nobody reinstalled the gate, another program may be posing as it. Ask whoever runs it for the "
                "fingerprint that its log gives at each start, and compare that with this one. Accepting it also "
                "forgets the last checkpoint.",
                toQt(trust.stranger()), "The gate's &log gives this very fingerprint", "&Accept the new key"};
    }
    const GateMemory& memory = trust.memory();
    QString evidence = memory.key.empty() ? QString() : "--gate-key " + visibleText(memory.key);
    if (memory.checkpoint) {
        evidence += "\n--checkpoint " + toQt(memory.checkpoint->toString());
    }
    return {"Keep a copy of the ledger, and find out who has had access to the gate. To check a ledger or an export "
            "against what this console remembers, give these to countersign audit verify. Clearing the warning repairs "
            "nothing: the console goes on from the ledger as it is now.",
            evidence, "I have &looked into this", "Cle&ar the warning"};
}

} // namespace

TrustDialog::TrustDialog(GateTrust& trust, QWidget* parent)
    : QDialog(parent)
{
    setObjectName("trustDialog");
    setWindowTitle("Warning about the gate");
    setAttribute(Qt::WA_DeleteOnClose);
    const TrustAdvice advice = adviceOn(trust);
    auto* evidence = named("trustEvidence", Label::paragraph(advice.evidence));
    evidence->setFont(codeFont());
    evidence->setWordWrap(false);
    evidence->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    auto* consent = named("trustConsent", new QCheckBox(advice.consent));
    auto* keep = named("keepWarning", new QPushButton("Not now"));
    auto* go = named("acceptTrust", new QPushButton(advice.action));
    keep->setDefault(true);
    go->setAutoDefault(false);
    go->setEnabled(false);

    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    for (QPushButton* button : {keep, go}) {
        button->setMinimumSize(button->sizeHint() + QSize(pageMargin, smallGap));
        buttons->addWidget(button);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(pageMargin, pageMargin, pageMargin, pageMargin);
    column->setSpacing(gap);
    column->addWidget(Label::heading(titleOf(trust.memory().alarms.begin()->first)));
    column->addWidget(Label::paragraph(accountOf(trust)));
    column->addWidget(Label::paragraph(advice.steps));
    column->addWidget(evidence);
    column->addWidget(consent);
    column->addLayout(buttons);
    const int wide = std::max(trustDialogWidth, column->minimumSize().width());
    setFixedSize(wide, column->totalHeightForWidth(wide));
    keep->setFocus();

    connect(consent, &QCheckBox::toggled, go, &QPushButton::setEnabled);
    connect(keep, &QPushButton::clicked, this, &QDialog::reject);
    connect(go, &QPushButton::clicked, this, &QDialog::accept);
    connect(go, &QPushButton::clicked, &trust, &GateTrust::accept);
    connect(&trust, &GateTrust::changed, this, &QDialog::close);
}

QString titleOf(Alarm alarm)
{
    switch (alarm) {
    case Alarm::OtherKey:
        return "The gate's key has changed";
    case Alarm::NoProof:
        return "The gate could not prove that it holds its key";
    case Alarm::LostEntries:
        return "The ledger has lost entries";
    case Alarm::Damage:
        return "The ledger fails verification";
    case Alarm::NoMemory:
        break;
    }
    return "The console cannot remember this gate";
}

QString accountOf(const GateTrust& trust)
{
    QStringList lines;
    for (const auto& [alarm, text] : trust.memory().alarms) {
        lines << (lines.isEmpty() ? text : titleOf(alarm) + ". " + text);
    }
    if (!trust.stranger().empty()) {
        lines << "Nothing is shown or signed for this gate until you accept its key.";
    }
    return lines.join('\n');
}

} // namespace countersign::ui
