#pragma once

#include "model/Gap.h"
#include "ui/decide/ActDialog.h"

namespace countersign::ui {

/// Closes a gap without a rule, for a signed reason.
class DismissDialog final : public ActDialog {
public:
    DismissDialog(const model::Gap& dismissed, KeyHolder& keys, GateLink& link, QWidget* parent);

protected:
    bool isComplete() const override { return !reason().empty(); }
    model::Deed deed() const override { return model::DismissGap{m_gap}; }

private:
    std::string m_gap;
};

} // namespace countersign::ui
