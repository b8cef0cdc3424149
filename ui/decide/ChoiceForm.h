#pragma once

#include "signing/Decide.h"
#include "ui/style/Label.h"

class QFormLayout;
class QLineEdit;

namespace countersign::ui {

/// Asks for what a decision on this request must carry. `request` must outlive the form.
class ChoiceForm : public QWidget {
    Q_OBJECT

public:
    ChoiceForm(const model::Request& request, model::DecisionKind kind);

    /// None until everything that is needed has been filled in.
    std::optional<signing::Choice> choice() const;

    /// Adds a field below the others, and returns its label.
    QWidget* addField(const QString& label, QLineEdit* field);

signals:
    void edited();

private:
    void addRowCap();
    void describeRowCap();
    bool needsReason() const;

    const model::Request& m_request;
    model::DecisionKind m_kind;
    QFormLayout* m_fields;
    QLineEdit* m_reason;
    QLineEdit* m_confirm = nullptr;
    QLineEdit* m_rowCap = nullptr;
    Label* m_rowCapMeaning = nullptr;
};

} // namespace countersign::ui
