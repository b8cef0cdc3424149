#pragma once

#include "control/Messages.h"
#include "ui/link/GateTrust.h"
#include "ui/link/ReplyReader.h"
#include "ui/style/Placeholder.h"

#include <QObject>
#include <QPointer>
#include <QTimer>

#include <filesystem>
#include <functional>

class QLocalSocket;

namespace countersign::ui {

/// The console's connection to a gate. It never blocks, and reconnects by itself.
class GateLink : public QObject {
    Q_OBJECT

public:
    using ReplyHandler = std::function<void(const control::ReplyBody&)>;

    /// What it knows of each gate is kept in `memoryFolder`. With none, it starts afresh and writes nothing.
    explicit GateLink(const std::filesystem::path& socket, const std::filesystem::path& memoryFolder = {});
    ~GateLink() override;

    [[nodiscard]] std::filesystem::path socket() const { return m_path.toStdString(); }

    GateTrust& trust() { return m_trust; }

    /// Present while the gate is connected, and has proved that it holds the pinned key.
    const std::optional<control::GateInfo>& gate() const { return m_gate; }

    /// Why the gate is not connected, and what to do about it. Empty before the first attempt has ended.
    const QString& problem() const { return m_problem; }

    /// `handler` is called once from the event loop, unless `context` is destroyed first. A lost connection is a
    /// control::Failure, and the call is not repeated. Nothing is sent while `gate` is absent.
    void call(control::CallBody body, QObject* context, ReplyHandler handler);

signals:
    /// `gate` or `problem` has changed.
    void statusChanged();
    /// Starts each connection. `changed` reports all that happens afterwards.
    void subscribed(const std::vector<countersign::model::RequestSummary>& undecided);
    void changed(const countersign::model::RequestSummary& summary);
    void gapsChanged();
    void freezesChanged(const countersign::control::FreezeList& list);
    /// The gate has carried out an act of this console's, and says what came of it. `superseded` is the request
    /// that rules were saved for, or empty.
    void performed(const QString& message, const countersign::model::RequestId& superseded);

private:
    struct OpenCall {
        QPointer<QObject> context;
        ReplyHandler handler;
        model::RequestId superseded;
    };

    void checkConnection();
    void send(control::CallBody body, QObject* context, ReplyHandler handler);
    void greet();
    void challenge(const control::GateInfo& info);
    void admit(const control::GateInfo& info);
    void giveUp(const control::ReplyBody& reply);
    void noteError();
    void subscribe();
    void readReplies();
    void dispatch(const control::Reply& reply);
    void drop(const QString& problem);
    void fail(const OpenCall& call);
    QString socketProblem() const;

    QString m_path;
    QLocalSocket* m_socket;
    QTimer m_heartbeat;
    int m_silentBeats = 0;
    bool m_isGreeting = false;
    /// The socket has failed, and its last replies are still being read.
    bool m_isClosing = false;
    bool m_hasMetGate = false;
    ReplyReader m_replies;
    GateTrust m_trust;
    std::uint64_t m_lastSerial = 0;
    std::map<std::uint64_t, OpenCall> m_openCalls;
    std::optional<control::GateInfo> m_gate;
    QString m_problem;
};

/// What a page says while the gate is not connected.
Notice connectionNotice(const GateLink& link);

/// What went wrong, for a reply that is not the one hoped for.
QString failureText(const control::ReplyBody& reply);

} // namespace countersign::ui
