#pragma once

#include "model/Gap.h"
#include "ui/decide/ActDialog.h"

namespace countersign::ui {

/// Signs the answer to an agent's question.
class AnswerDialog final : public ActDialog {
public:
    AnswerDialog(const model::Gap& question, KeyHolder& keys, GateLink& link, QWidget* parent);

protected:
    bool isComplete() const override { return !answer().empty(); }
    model::Deed deed() const override { return model::AnswerQuestion{m_gap, answer()}; }

private:
    std::string answer() const;

    std::string m_gap;
    QLineEdit* m_answer;
};

} // namespace countersign::ui
