#include "ui/decide/RejectManyDialog.h"

#include "report/Wording.h"
#include "ui/decide/DecisionCall.h"
#include "ui/style/CellTable.h"
#include "ui/style/Label.h"
#include "ui/style/Panel.h"
#include "ui/style/Wording.h"

#include <QLineEdit>
#include <QPushButton>

#include <algorithm>

namespace countersign::ui {
namespace {

constexpr int resultColumn = 2;
constexpr int mostRowsInView = 8;

} // namespace

RejectManyDialog::RejectManyDialog(const std::vector<Candidate>& candidates, KeyHolder& keys, GateLink& link,
                                   QWidget* parent)
    : SigningDialog(keys, link, parent)
    , m_table(named("rejections", new CellTable({"Request", "Where", "Result"})))
    , m_reason(named("reason", new QLineEdit))
{
    setWindowTitle("Reject requests");
    for (const Candidate& candidate : candidates) {
        if (candidate.document) {
            m_untried.append({m_table->root()->rowCount(), candidate.document});
        }
        m_table->root()->appendRow({cell(candidate.title), cell(candidate.place, Tone::Muted),
                                    cell(candidate.document ? "" : "Has no review to sign yet", Tone::Caution)});
    }
    const int rows = m_table->root()->rowCount();
    m_table->setAccessibleName("Requests to reject");
    m_table->setColumnWidth(0, fontMetrics().averageCharWidth() * 27);
    m_table->setColumnWidth(1, fontMetrics().averageCharWidth() * 19);
    m_table->setFixedHeight((std::min(rows, mostRowsInView) + 1) * (fontMetrics().height() + gap) + textInset);

    auto* form = new FieldForm;
    m_reason->setMaxLength(FieldForm::longestReason);
    m_reason->setPlaceholderText("Each agent reads this. Tell it what to do instead.");
    form->addField("Reason", m_reason);
    form->setFocusProxy(m_reason);
    const QString heading = "Reject " + toQt(report::quantity(rows, "request"));
    compose({Label::heading(heading), new Card(m_table)}, form, "Sign and reject")->setDefault(true);
}

bool RejectManyDialog::isComplete() const
{
    return !m_reason->text().trimmed().isEmpty();
}

QString RejectManyDialog::lapse() const
{
    if (hasMoreToSign()) {
        return {};
    }
    return QString("Rejected %1 of %2. The others have no review to sign yet.")
        .arg(m_rejected)
        .arg(m_table->root()->rowCount());
}

control::CallBody RejectManyDialog::signedCall(const signing::Signer& signer) const
{
    const signing::Choice choice{.kind = model::DecisionKind::Reject,
                                 .reason = m_reason->text().trimmed().toStdString()};
    return decisionCall(*m_untried.front().document, choice, signer);
}

std::optional<QString> RejectManyDialog::receive(const control::ReplyBody& reply)
{
    const Rejection rejection = m_untried.takeFirst();
    if (std::holds_alternative<control::Accepted>(reply)) {
        ++m_rejected;
        showResult(rejection.row, "Rejected", Tone::Neutral);
    } else {
        const auto* refusal = std::get_if<signing::Refusal>(&reply);
        m_failed.append(rejection);
        showResult(rejection.row, refusal == nullptr ? failureText(reply) : visibleMessage(refusal->message),
                   Tone::Danger);
    }
    const int rows = m_table->root()->rowCount();
    if (hasMoreToSign() || m_rejected == rows) {
        return std::nullopt;
    }
    m_untried = std::exchange(m_failed, {});
    if (hasMoreToSign()) {
        m_table->scrollTo(m_table->model()->index(m_untried.front().row, 0));
    }
    return QString("Rejected %1 of %2. The list says why not the rest.").arg(m_rejected).arg(rows);
}

void RejectManyDialog::showResult(int row, const QString& text, Tone tone)
{
    m_table->root()->setChild(row, resultColumn, cell(text, tone));
}

} // namespace countersign::ui
