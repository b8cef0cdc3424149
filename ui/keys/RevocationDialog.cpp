#include "ui/keys/RevocationDialog.h"

#include "ui/style/Label.h"
#include "ui/style/Wording.h"

namespace countersign::ui {

RevocationDialog::RevocationDialog(model::RevokeApprover revocation, KeyHolder& keys, GateLink& link, QWidget* parent)
    : ActDialog(keys, link, parent)
    , m_revocation(std::move(revocation))
{
    setWindowTitle("Revoke approver");
    compose({Label::heading("Revoke " + visibleText(m_revocation.approver)),
             Label::paragraph("Their keys never sign for this gate again, and their approvals that have not run yet "
                              "lapse. Their old receipts still verify.")},
            makeForm("Required: why?"), "Sign and revoke");
}

} // namespace countersign::ui
