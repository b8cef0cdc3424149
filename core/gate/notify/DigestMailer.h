#pragma once

#include "config/Config.h"
#include "ledger/Ledger.h"
#include "os/WorkerPool.h"

#include <future>
#include <stop_token>

namespace countersign::notify {

/// Mails the digest once for each day, and tries again until the server takes it. It belongs to one thread, which it
/// never blocks, and must be destroyed before the ledger.
class DigestMailer {
public:
    using OpenGaps = std::function<std::vector<model::Gap>()>;

    /// `gate` is the fingerprint of the gate's key. Throws ledger::LedgerError.
    DigestMailer(ledger::Ledger& ledger, std::string gate, OpenGaps openGaps, os::Clock clock = os::now);
    ~DigestMailer();

    DigestMailer(const DigestMailer&) = delete;
    DigestMailer& operator=(const DigestMailer&) = delete;

    /// At the start and at each reload, which ends any wait after a failure.
    void configure(std::optional<config::DigestMail> route);

    /// To be called a few times a second.
    void tick();

    [[nodiscard]] bool isSending() const { return m_attempt.valid(); }

private:
    void startAttempt(const config::DigestMail& route, os::Time due, os::Time now);
    void finishAttempt(os::Time now);
    /// On the mailer's own thread.
    void send(const config::DigestMail& route, const ledger::DigestSent& sending, std::vector<model::Gap> gaps) const;

    ledger::Ledger& m_ledger;
    std::string m_gate;
    OpenGaps m_openGaps;
    os::Clock m_clock;
    std::optional<config::DigestMail> m_route;
    std::optional<ledger::DigestSent> m_last;
    std::future<ledger::DigestSent> m_attempt;
    /// How long the last failure made it wait, and until when.
    std::chrono::seconds m_pause{};
    os::Time m_nextAttempt;
    std::stop_source m_stop;
    os::WorkerPool m_thread{1};
};

} // namespace countersign::notify
