#include "ui/decide/ChoiceForm.h"

#include "model/ApprovalRules.h"
#include "report/Wording.h"
#include "ui/style/Wording.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QRegularExpressionValidator>

namespace countersign::ui {
namespace {

std::optional<std::int64_t> capIn(const QLineEdit* field)
{
    if (field == nullptr || field->text().isEmpty()) {
        return std::nullopt;
    }
    return field->text().toLongLong();
}

} // namespace

ChoiceForm::ChoiceForm(const model::Request& request, model::DecisionKind kind)
    : m_request(request)
    , m_kind(kind)
    , m_reason(named("reason", new QLineEdit))
{
    m_reason->setMaxLength(longestReason);
    const bool approves = kind == model::DecisionKind::Approve;
    if (approves) {
        addRowCap();
        m_reason->setPlaceholderText(needsReason() ? "Required: why may this break the access rules?" : "Optional");
    } else {
        m_reason->setPlaceholderText("The agent reads this. Tell it what to do instead.");
    }
    addField("Reason", m_reason);
    setFocusProxy(m_reason);
    if (approves && model::needsConfirmation(request)) {
        m_confirm = named("confirm", new QLineEdit);
        addField("Type “" + visibleText(request.target.name) + "” to confirm", m_confirm);
        setFocusProxy(needsReason() ? m_reason : m_confirm);
    }
}

std::optional<signing::Choice> ChoiceForm::choice() const
{
    const signing::Choice typed{m_kind, m_confirm == nullptr ? std::string() : m_confirm->text().toStdString(),
                                capIn(m_rowCap), m_reason->text().trimmed().toStdString()};
    if ((m_confirm != nullptr && typed.confirm != m_request.target.name) || (needsReason() && typed.reason.empty())) {
        return std::nullopt;
    }
    return typed;
}

void ChoiceForm::addRowCap()
{
    m_rowCapMeaning = named("rowCapMeaning", new Label);
    if (m_request.runsAlone) {
        fields()->addRow(m_rowCapMeaning);
    } else {
        m_rowCap = named("rowCap", new QLineEdit);
        m_rowCap->setPlaceholderText("No cap");
        m_rowCap->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9]{0,18}"), this));
        if (const auto proposed = model::proposedRowCap(m_request)) {
            m_rowCap->setText(QString::number(*proposed));
        }
        addField("Row cap", m_rowCap);
        fields()->addRow(QString(), m_rowCapMeaning);
        connect(m_rowCap, &QLineEdit::textChanged, this, &ChoiceForm::describeRowCap);
    }
    describeRowCap();
}

void ChoiceForm::describeRowCap()
{
    const auto cap = capIn(m_rowCap);
    m_rowCapMeaning->setText(toQt(report::rowCapText(m_request, cap)));
    m_rowCapMeaning->setTone(cap ? Tone::Muted : Tone::Caution);
}

bool ChoiceForm::needsReason() const
{
    return m_kind == model::DecisionKind::Reject || model::needsReason(m_request);
}

} // namespace countersign::ui
