#include "ui/keys/EnrolmentView.h"

#include "control/SocketPath.h"
#include "ui/keys/KeyActions.h"
#include "ui/style/Panel.h"
#include "ui/style/Placeholder.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>
#include <QRegularExpression>

namespace countersign::ui {
namespace {

/// The login name, where a shell and allowed_signers would both take it as it is.
QString suggestedName()
{
    const QString login = qEnvironmentVariable("USER");
    return QRegularExpression("\\A[A-Za-z][A-Za-z0-9._-]*\\z").match(login).hasMatch() ? login : "NAME";
}

bool isInstalledGate(const std::filesystem::path& configFolder)
{
    return configFolder == std::filesystem::path(control::installedConfigFile).parent_path();
}

/// As far as the console can tell: the gate names only its approvers' file.
std::filesystem::path configFolderOf(const GateLink& link)
{
    if (const auto& gate = link.gate()) {
        return std::filesystem::path(gate->approversFile).parent_path();
    }
    return std::filesystem::path(link.socket() == control::installedSocket ? control::installedConfigFile : "")
        .parent_path();
}

QWidget* withCopyButton(Label* text)
{
    text->setFont(codeFont());
    auto* copy = new QPushButton("Copy");
    copy->setObjectName(text->objectName() + "Copy");
    QObject::connect(copy, &QPushButton::clicked, text,
                     [text] { QGuiApplication::clipboard()->setText(text->text()); });

    auto* box = new Panel;
    auto* line = new QHBoxLayout(box);
    line->setContentsMargins(gap, gap, gap, gap);
    line->addWidget(text, 1);
    line->addWidget(copy, 0, Qt::AlignTop);
    return box;
}

} // namespace

QString enrolmentCommand(const QString& name, const signing::PublicKey& key, const std::filesystem::path& configFolder)
{
    const QString command = QString("countersign approver add %1 '%2'").arg(name, toQt(key.toOpenSsh()));
    return isInstalledGate(configFolder) ? "sudo " + command + " --config " + toQt(control::installedConfigFile)
                                         : command;
}

EnrolmentView::EnrolmentView(KeyHolder& keys, GateLink& link)
    : m_keys(keys)
    , m_link(link)
    , m_title(named("keyTitle", Label::heading()))
    , m_fingerprint(named("fingerprint", Label::paragraph()))
    , m_enrolment(named("enrolment", Label::paragraph()))
    , m_commandStep(Label::paragraph())
    , m_command(named("enrolCommand", Label::paragraph()))
    , m_fileStep(Label::paragraph())
    , m_line(named("enrolLine", Label::paragraph()))
    , m_steps(makeSteps())
    , m_storage(Label::paragraph({}, Tone::Muted))
    , m_lock(named("lockKey", new QPushButton("Lock now")))
{
    m_fingerprint->setFont(codeFont());
    auto* column = new QVBoxLayout;
    column->setSpacing(gap);
    for (QWidget* part : std::initializer_list<QWidget*>{m_title, m_fingerprint, m_storage, m_enrolment, m_steps}) {
        column->addWidget(part);
    }
    column->addWidget(m_lock, 0, Qt::AlignLeft);
    column->addWidget(new KeyActions(keys, link));
    centreColumn(this, column, fontMetrics().averageCharWidth() * 140);

    connect(m_lock, &QPushButton::clicked, &keys, &KeyHolder::lock);
    connect(&keys, &KeyHolder::changed, this, &EnrolmentView::refresh);
    connect(&link, &GateLink::statusChanged, this, &EnrolmentView::refresh);
    refresh();
}

QWidget* EnrolmentView::makeSteps()
{
    auto* steps = new QWidget;
    auto* column = new QVBoxLayout(steps);
    column->setContentsMargins({});
    column->setSpacing(gap);
    column->addWidget(m_commandStep);
    column->addWidget(withCopyButton(m_command));
    column->addWidget(m_fileStep);
    column->addWidget(withCopyButton(m_line));
    return steps;
}

void EnrolmentView::refresh()
{
    const auto key = m_keys.publicKey();
    if (!key) {
        return;
    }
    const bool isDemo = m_keys.state() == KeyHolder::State::Demo;
    m_title->setText(isDemo ? "Demo key" : "Your signing key");
    m_fingerprint->setText(toQt(key->fingerprint()));
    m_storage->setText(isDemo
                           ? "A throwaway key with no passphrase. It is held in memory only, and is gone when this "
                             "window closes. Never enrol it with a real gate."
                           : QString("Sealed under your passphrase in the system keychain. It locks with the screen, "
                                     "and after %1 min without use of the console.")
                                 .arg(m_keys.idleLimit() / std::chrono::minutes(1)));
    m_lock->setVisible(m_keys.state() == KeyHolder::State::Unlocked);

    const auto& gate = m_link.gate();
    const auto name = gate ? m_keys.nameAmong(gate->approvers) : std::nullopt;
    if (name) {
        m_enrolment->say("✓  Enrolled with this gate as " + visibleText(*name) +
                             ". You can decide requests in the queue.",
                         Tone::Good);
    } else {
        m_enrolment->say(gate ? "This gate does not know the key yet, so it would refuse your decisions."
                              : "Whether the key is enrolled is unknown until the gate is connected.",
                         Tone::Caution);
    }
    m_steps->setVisible(!name && !isDemo);
    refreshSteps(*key);
}

void EnrolmentView::refreshSteps(const signing::PublicKey& key)
{
    const auto& gate = m_link.gate();
    const QString name = suggestedName();
    const auto folder = configFolderOf(m_link);
    const bool isFound = isInstalledGate(folder) || folder / "gate.toml" == control::usersConfigFile();
    m_commandStep->setText(isFound ? "To enrol it, run this on the gate's machine:"
                                   : "To enrol it, run this as a user who may change the gate's configuration. Add "
                                     "--config FILE if that is not in its usual place.");
    m_command->setText(enrolmentCommand(name, key, folder));
    m_fileStep->setText("Or add this line to " +
                        (gate ? visibleText(gate->approversFile) : "its allowed_signers file") +
                        ", and reload the gate:");
    m_line->setText(toQt(signing::allowedSignersLine(name.toStdString(), key)));
}

} // namespace countersign::ui
