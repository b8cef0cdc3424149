#pragma once

#include "ui/decide/ActDialog.h"

namespace countersign::ui {

class RevocationDialog final : public ActDialog {
public:
    RevocationDialog(model::RevokeApprover revocation, KeyHolder& keys, GateLink& link, QWidget* parent);

protected:
    bool isComplete() const override { return !reason().empty(); }
    model::Deed deed() const override { return m_revocation; }

private:
    model::RevokeApprover m_revocation;
};

} // namespace countersign::ui
