#include "ui/keys/KeyPage.h"

#include "ui/keys/CreateKeyForm.h"
#include "ui/keys/EnrolmentView.h"
#include "ui/style/Placeholder.h"

#include <QBoxLayout>
#include <QPushButton>

namespace countersign::ui {
namespace {

QWidget* makeUnavailableView(KeyHolder& keys)
{
    auto* problem = named("keychainProblem", Label::paragraph({}, Tone::Caution));
    QObject::connect(&keys, &KeyHolder::changed, problem, [problem, &keys] { problem->setText(keys.problem()); });
    auto* retry = named("retryKeychain", new QPushButton("Try again"));
    QObject::connect(retry, &QPushButton::clicked, &keys, &KeyHolder::load);

    auto* column = new QVBoxLayout;
    column->setSpacing(gap);
    column->addWidget(Label::heading("The keychain cannot be used"));
    column->addWidget(problem);
    column->addWidget(
        Label::paragraph("This console has stored nothing. Reading the queue and the history needs no key."));
    column->addWidget(retry, 0, Qt::AlignLeft);
    auto* view = new QWidget;
    centreColumn(view, column, 520);
    return view;
}

} // namespace

KeyPage::KeyPage(KeyHolder& keys, GateLink& link)
    : m_loading(new Placeholder({"Opening the keychain…", "If the system asks you to unlock it, answer there."}))
    , m_unavailable(makeUnavailableView(keys))
    , m_creation(new CreateKeyForm(keys))
    , m_enrolment(new EnrolmentView(keys, link))
{
    for (QWidget* page : {m_loading, m_unavailable, m_creation, m_enrolment}) {
        addWidget(page);
    }
    const auto follow = [this, &keys] { setCurrentWidget(pageFor(keys.state())); };
    connect(&keys, &KeyHolder::changed, this, follow);
    connect(&link, &GateLink::statusChanged, this, [&keys, &link] {
        if (const auto& gate = link.gate()) {
            keys.follow(gate->approvers);
        }
    });
    follow();
}

QWidget* KeyPage::pageFor(KeyHolder::State state) const
{
    switch (state) {
    case KeyHolder::State::Loading:
        return m_loading;
    case KeyHolder::State::Unavailable:
        return m_unavailable;
    case KeyHolder::State::Missing:
    case KeyHolder::State::Creating:
        return m_creation;
    default:
        return m_enrolment;
    }
}

} // namespace countersign::ui
