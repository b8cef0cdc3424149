#pragma once

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLineEdit;

namespace countersign::ui {

/// The labelled fields of a dialog that signs.
class FieldForm : public QWidget {
    Q_OBJECT

public:
    static constexpr int longestReason = 2000;

    FieldForm();

    /// Adds a field below the others, and returns its label.
    QWidget* addField(const QString& label, QLineEdit* field);
    void addChoiceAbove(const QString& label, QComboBox* choice);

signals:
    void edited();

protected:
    QFormLayout* fields() const { return m_fields; }

private:
    QFormLayout* m_fields;
};

} // namespace countersign::ui
