#pragma once

#include "signing/Decide.h"
#include "ui/decide/FieldForm.h"
#include "ui/style/Label.h"

namespace countersign::ui {

/// Asks for what a decision on this request must carry. `request` must outlive the form.
class ChoiceForm : public FieldForm {
public:
    ChoiceForm(const model::Request& request, model::DecisionKind kind);

    /// None until everything that is needed has been filled in.
    std::optional<signing::Choice> choice() const;

private:
    void addRowCap();
    void describeRowCap();
    bool needsReason() const;

    const model::Request& m_request;
    model::DecisionKind m_kind;
    QLineEdit* m_reason;
    QLineEdit* m_confirm = nullptr;
    QLineEdit* m_rowCap = nullptr;
    Label* m_rowCapMeaning = nullptr;
};

} // namespace countersign::ui
