#include "ui/link/GateLink.h"

#include "model/Act.h"
#include "ui/style/Wording.h"

#include <QLocalSocket>

namespace countersign::ui {
namespace {

constexpr std::chrono::seconds heartbeatInterval{1};
constexpr int mostSilentBeats = 30;

model::RequestId requestSupersededBy(const control::CallBody& call)
{
    const auto* perform = std::get_if<control::Perform>(&call);
    if (perform == nullptr) {
        return {};
    }
    const model::Act act = model::decodeAct(perform->receipt.decision);
    const auto* saving = std::get_if<model::SaveRules>(&act.deed);
    return saving != nullptr ? saving->request : model::RequestId();
}

} // namespace

GateLink::GateLink(const std::filesystem::path& socket, const std::filesystem::path& memoryFolder)
    // QLocalSocket would look for a relative name in the temporary folder.
    : m_path(toQt(std::filesystem::absolute(socket).native()))
    , m_socket(new QLocalSocket(this))
    , m_trust(memoryFolder.empty() ? memoryFolder : memoryFileOf(socket, memoryFolder))
{
    connect(m_socket, &QLocalSocket::connected, this, &GateLink::greet);
    connect(m_socket, &QLocalSocket::readyRead, this, &GateLink::readReplies);
    connect(m_socket, &QLocalSocket::errorOccurred, this, &GateLink::noteError);
    connect(&m_replies, &ReplyReader::replied, this, &GateLink::dispatch);
    connect(&m_replies, &ReplyReader::failed, this, [this](const std::string& cause) {
        drop("The gate sent a reply that this console cannot read (" + visibleMessage(cause) +
             "). Use a console of the same version as the gate.");
    });
    connect(&m_heartbeat, &QTimer::timeout, this, &GateLink::checkConnection);
    m_heartbeat.start(heartbeatInterval);
    QTimer::singleShot(0, this, &GateLink::checkConnection);
}

GateLink::~GateLink()
{
    m_socket->disconnect(this);
}

void GateLink::call(control::CallBody body, QObject* context, ReplyHandler handler)
{
    if (m_gate) {
        send(std::move(body), context, std::move(handler));
    } else {
        fail({context, std::move(handler)});
    }
}

void GateLink::send(control::CallBody body, QObject* context, ReplyHandler handler)
{
    OpenCall open{context, std::move(handler), requestSupersededBy(body)};
    if (m_socket->state() != QLocalSocket::ConnectedState) {
        fail(open);
        return;
    }
    m_openCalls.emplace(++m_lastSerial, std::move(open));
    m_socket->write(QByteArray::fromStdString(control::encode(control::Call{m_lastSerial, std::move(body)})));
}

void GateLink::checkConnection()
{
    if (m_isClosing) {
        return;
    }
    if (m_socket->state() == QLocalSocket::UnconnectedState) {
        m_socket->connectToServer(m_path);
    } else if (++m_silentBeats > mostSilentBeats) {
        drop("The gate at " + m_path + " has stopped answering. Look at its log.");
    } else if (m_socket->state() == QLocalSocket::ConnectedState && !m_isGreeting) {
        greet();
    }
}

/// Repeated with each heartbeat, which is how the console learns that its key has been enrolled, and that the
/// gate is alive while a long check goes unanswered.
void GateLink::greet()
{
    m_isGreeting = true;
    send(control::Hello{}, this, [this](const control::ReplyBody& reply) {
        if (const auto* info = std::get_if<control::GateInfo>(&reply)) {
            challenge(*info);
        } else {
            giveUp(reply);
        }
    });
}

void GateLink::challenge(const control::GateInfo& info)
{
    const control::Attest attest = m_trust.challenge();
    send(attest, this, [this, info, attest](const control::ReplyBody& reply) {
        m_isGreeting = false;
        const auto* attestation = std::get_if<control::Attestation>(&reply);
        if (attestation == nullptr) {
            giveUp(reply);
        } else if (m_trust.judge(info.key, attest, *attestation)) {
            admit(info);
        } else {
            drop("What answers at " + m_path + " is not the gate that this console knows. See the warning above.");
        }
    });
}

void GateLink::admit(const control::GateInfo& info)
{
    m_hasMetGate = true;
    if (m_gate != info) {
        if (!std::exchange(m_gate, info)) {
            subscribe();
        }
        m_problem.clear();
        emit statusChanged();
    }
}

void GateLink::giveUp(const control::ReplyBody& reply)
{
    m_isGreeting = false;
    if (m_socket->state() == QLocalSocket::ConnectedState) {
        drop(failureText(reply));
    }
}

void GateLink::subscribe()
{
    call(control::Subscribe{}, this, [this](const control::ReplyBody& reply) {
        if (const auto* list = std::get_if<control::RequestList>(&reply)) {
            emit subscribed(list->requests);
        } else if (m_gate) {
            drop(failureText(reply));
        }
    });
}

void GateLink::readReplies()
{
    m_silentBeats = 0;
    m_replies.feed(m_socket->readAll());
}

/// The drop waits, since a gate's last words may say why it hung up, and since the socket may not be aborted from
/// within its own report of an error.
void GateLink::noteError()
{
    m_isClosing = true;
    m_replies.afterReplies([this, problem = socketProblem()] { drop(problem); });
}

void GateLink::dispatch(const control::Reply& reply)
{
    if (!m_gate && reply.serial == 0 && !std::holds_alternative<control::Failure>(reply.body)) {
        // News from a peer that has not proved its key.
        return;
    }
    if (const auto* change = std::get_if<control::Changed>(&reply.body)) {
        emit changed(change->summary);
    } else if (std::holds_alternative<control::GapsChanged>(reply.body)) {
        emit gapsChanged();
    } else if (const auto* list = std::get_if<control::FreezeList>(&reply.body); list != nullptr && reply.serial == 0) {
        emit freezesChanged(*list);
    } else if (auto open = m_openCalls.extract(reply.serial)) {
        if (const auto* act = std::get_if<control::Performed>(&reply.body)) {
            emit performed(visibleMessage(act->message), open.mapped().superseded);
        }
        if (open.mapped().context) {
            open.mapped().handler(reply.body);
        }
    } else {
        drop(failureText(reply.body));
    }
}

void GateLink::drop(const QString& problem)
{
    m_socket->abort();
    m_replies.reset();
    m_isClosing = false;
    m_silentBeats = 0;
    m_gate.reset();
    for (const auto& [serial, open] : std::exchange(m_openCalls, {})) {
        fail(open);
    }
    if (std::exchange(m_problem, problem) != problem) {
        emit statusChanged();
    }
}

void GateLink::fail(const OpenCall& call)
{
    if (call.context) {
        QTimer::singleShot(0, call.context.data(), [handler = call.handler] {
            handler(control::Failure{control::Failure::Cause::Internal, "The connection to the gate was lost."});
        });
    }
}

QString GateLink::socketProblem() const
{
    switch (m_socket->error()) {
    case QLocalSocket::ServerNotFoundError:
    case QLocalSocket::ConnectionRefusedError:
    case QLocalSocket::PeerClosedError:
        if (m_hasMetGate) {
            return "The gate at " + m_path +
                   " is down. No agent reaches a database through it, and nothing can be "
                   "approved, until it runs again. Look at its log, and start countersign-gate.";
        }
        return "No gate is listening at " + m_path +
               ". Start countersign-gate, or name its control socket with --socket or COUNTERSIGN_SOCKET.";
    case QLocalSocket::SocketAccessError:
        return "You may not open " + m_path + ". Join the group that owns it, then log in again.";
    default:
        return "The gate cannot be reached at " + m_path + " (" + m_socket->errorString() + "). Check --socket.";
    }
}

Notice connectionNotice(const GateLink& link)
{
    if (link.problem().isEmpty()) {
        return {"Connecting to the gate…", "Held statements wait meanwhile."};
    }
    return {"The gate is not connected", link.problem() + "\n\nThe console keeps trying."};
}

QString failureText(const control::ReplyBody& reply)
{
    if (const auto* failure = std::get_if<control::Failure>(&reply)) {
        return visibleMessage(failure->message);
    }
    if (const auto* refusal = std::get_if<signing::Refusal>(&reply)) {
        return "The gate refused the receipt: " + visibleMessage(refusal->message);
    }
    return "The gate gave an answer that does not fit the question.";
}

} // namespace countersign::ui
