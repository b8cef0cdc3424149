#include "ui/decide/DecisionDialog.h"

#include "report/Wording.h"
#include "ui/keys/CreateKeyForm.h"
#include "ui/review/Overview.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPushButton>

namespace countersign::ui {

DecisionDialog::DecisionDialog(std::shared_ptr<const Document> document, model::DecisionKind kind, KeyHolder& keys,
                               GateLink& link, QWidget* parent)
    : QDialog(parent)
    , m_document(std::move(document))
    , m_keys(keys)
    , m_link(link)
    , m_form(new ChoiceForm(m_document->request(), kind))
    , m_passphrase(named("passphrase", makePassphraseField()))
    , m_passphraseLabel(m_form->addField("Key passphrase", m_passphrase))
    , m_status(named("decisionStatus", Label::paragraph()))
{
    const model::Request& request = m_document->request();
    setObjectName("decisionDialog");
    setWindowTitle(kind == model::DecisionKind::Approve ? "Approve request" : "Reject request");
    setAttribute(Qt::WA_DeleteOnClose);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(pageMargin, pageMargin, pageMargin, pageMargin);
    column->setSpacing(gap);
    column->addWidget(makeTargetBanner(request.target));
    column->addWidget(makeHeadline(request));
    column->addWidget(makeVerdicts(request));
    column->addSpacing(smallGap);
    column->addWidget(m_form);
    column->addWidget(m_status);
    column->addStretch();
    column->addLayout(makeButtons(kind));
    setFixedWidth(fontMetrics().averageCharWidth() * 100);

    connect(m_form, &ChoiceForm::edited, this, &DecisionDialog::refresh);
    connect(&keys, &KeyHolder::changed, this, &DecisionDialog::refresh);
    connect(&link, &GateLink::changed, this, [this](const model::RequestSummary& summary) {
        if (summary.id == m_document->request().id) {
            m_state = summary.state;
            refresh();
        }
    });
    refresh();
    m_form->setFocus();
}

QLayout* DecisionDialog::makeButtons(model::DecisionKind kind)
{
    const bool approves = kind == model::DecisionKind::Approve;
    auto* cancel = named("cancel", new QPushButton("Cancel", this));
    m_sign = named("sign", new QPushButton(approves ? "Sign and approve" : "Sign and reject", this));
    // Enter in a field may reject, but never approves.
    cancel->setAutoDefault(false);
    m_sign->setAutoDefault(false);
    m_sign->setDefault(!approves);
    connect(cancel, &QPushButton::clicked, this, &DecisionDialog::reject);
    connect(m_sign, &QPushButton::clicked, this, &DecisionDialog::submit);

    auto* line = new QHBoxLayout;
    line->addStretch();
    m_sign->setMinimumWidth(m_sign->sizeHint().width() + pageMargin);
    line->addWidget(cancel);
    line->addWidget(m_sign);
    return line;
}

void DecisionDialog::reject()
{
    if (m_step != Step::Sending) {
        m_step = Step::Editing;
        QDialog::reject();
    }
}

void DecisionDialog::submit()
{
    const signing::Choice choice = m_form->choice().value();
    if (m_keys.signingKey()) {
        send(choice);
        return;
    }
    enter(Step::Unlocking);
    m_keys.unlock(m_passphrase->text(), this, [this, choice](const std::optional<QString>& problem) {
        m_passphrase->setText({});
        if (problem) {
            enter(Step::Editing, *problem);
            m_passphrase->setFocus();
        } else if (m_step == Step::Unlocking) {
            send(choice);
        }
    });
}

void DecisionDialog::send(const signing::Choice& choice)
{
    enter(Step::Sending);
    const model::Receipt receipt =
        signing::makeReceipt(m_document->bytes(), choice, os::now(), signing::signerFor(*m_keys.signingKey()));
    m_link.call(control::Decide{m_document->request().id, receipt}, this, [this](const control::ReplyBody& reply) {
        if (std::holds_alternative<control::Accepted>(reply)) {
            accept();
        } else if (std::holds_alternative<signing::Refusal>(reply)) {
            enter(Step::Editing, failureText(reply));
        } else {
            enter(Step::Editing,
                  failureText(reply) + " Look in the history to see whether your decision was recorded.");
        }
    });
}

void DecisionDialog::enter(Step step, const QString& problem)
{
    m_step = step;
    m_problem = problem;
    refresh();
}

void DecisionDialog::refresh()
{
    const bool isLocked = !m_keys.signingKey();
    const bool isOpen = m_step == Step::Editing && m_state == model::RequestState::Pending;
    m_passphrase->setVisible(isLocked);
    m_passphraseLabel->setVisible(isLocked);
    m_form->setEnabled(isOpen);
    m_sign->setEnabled(isOpen && m_form->choice() && !(isLocked && m_passphrase->text().isEmpty()));

    if (m_step != Step::Editing) {
        m_status->say(m_step == Step::Unlocking ? "Unlocking your key…" : "Sending the receipt…", Tone::Muted);
    } else if (!isOpen) {
        m_status->say("This request no longer waits for a decision: " + toQt(report::stateText(m_state)).toLower() +
                          ". The history has the details.",
                      Tone::Caution);
    } else {
        m_status->say(m_problem, Tone::Danger);
    }
    // A window does not grow by itself when its text wraps onto another line.
    setFixedHeight(layout()->totalHeightForWidth(width()));
}

} // namespace countersign::ui
