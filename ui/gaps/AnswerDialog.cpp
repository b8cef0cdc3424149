#include "ui/gaps/AnswerDialog.h"

#include "ui/gaps/GapWording.h"
#include "ui/style/Label.h"
#include "ui/style/Wording.h"

#include <QLineEdit>

namespace countersign::ui {

AnswerDialog::AnswerDialog(const model::Gap& question, KeyHolder& keys, GateLink& link, QWidget* parent)
    : ActDialog(keys, link, parent)
    , m_gap(question.id)
    , m_answer(named("answerText", new QLineEdit))
{
    setWindowTitle("Answer question");
    m_answer->setMaxLength(FieldForm::longestReason);
    auto* form = new FieldForm;
    form->addField("Answer", m_answer);
    form->setFocusProxy(m_answer);
    compose(
        {Label::heading(titleOf(question)), Label::paragraph(visibleMessage(question.finding.message)),
         Label::paragraph("The agent reads your answer, and the ledger keeps it. It approves nothing.", Tone::Muted)},
        form, "Sign and answer");
}

std::string AnswerDialog::answer() const
{
    return m_answer->text().trimmed().toStdString();
}

} // namespace countersign::ui
