#include "ui/gaps/DismissDialog.h"

#include "report/AccessWording.h"
#include "ui/gaps/GapWording.h"
#include "ui/style/Label.h"
#include "ui/style/Wording.h"

namespace countersign::ui {

DismissDialog::DismissDialog(const model::Gap& dismissed, KeyHolder& keys, GateLink& link, QWidget* parent)
    : ActDialog(keys, link, parent)
    , m_gap(dismissed.id)
{
    if (dismissed.kind == model::GapKind::Question) {
        setWindowTitle("Dismiss question");
        compose({Label::heading(titleOf(dismissed)), Label::paragraph(visibleMessage(dismissed.finding.message)),
                 Label::paragraph("The agent learns that it gets no answer. Only the ledger keeps your reason.",
                                  Tone::Muted)},
                makeForm("Required: why does it need no answer?"), "Sign and dismiss");
        return;
    }
    setWindowTitle("Dismiss gap");
    const QString effect =
        "Dismissing changes nothing on " + visibleText(dismissed.target) + ". The ledger keeps your reason.";
    compose({Label::heading(titleOf(dismissed)),
             Label::paragraph(visibleMessage(dismissed.finding.message), toneOf(report::toneOf(dismissed.finding))),
             Label::paragraph(effect, Tone::Muted)},
            makeForm("Required: why may this stay as it is?"), "Sign and dismiss");
}

} // namespace countersign::ui
