#pragma once

#include "ui/decide/ActDialog.h"

class QComboBox;

namespace countersign::ui {

/// Lifts one of the freezes that stood when it opened.
class LiftDialog final : public ActDialog {
public:
    /// `freezes` must not be empty.
    LiftDialog(std::vector<model::StandingFreeze> freezes, KeyHolder& keys, GateLink& link, QWidget* parent);

protected:
    bool isComplete() const override { return true; }
    model::Deed deed() const override;

private:
    const model::StandingFreeze& chosen() const;

    std::vector<model::StandingFreeze> m_freezes;
    QComboBox* m_whom;
};

} // namespace countersign::ui
