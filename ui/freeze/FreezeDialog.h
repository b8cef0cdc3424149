#pragma once

#include "ui/decide/ActDialog.h"

class QComboBox;

namespace countersign::ui {

/// Freezes all agents, or one.
class FreezeDialog final : public ActDialog {
public:
    FreezeDialog(const std::vector<std::string>& agents, KeyHolder& keys, GateLink& link, QWidget* parent);

protected:
    bool isComplete() const override { return true; }
    model::Deed deed() const override;

private:
    QComboBox* m_whom;
};

} // namespace countersign::ui
