#pragma once

#include "server/OwnConnections.h"
#include "session/Host.h"
#include "session/shortcut/KnownReads.h"

namespace countersign::server {

/// A target's shared snapshot. While it is in use it is checked against the target's fingerprint every few seconds;
/// one that has gone unchecked for longer is not current, and sessions wait for the next check.
class CatalogCache : public std::enable_shared_from_this<CatalogCache> {
public:
    using Callback = std::function<void(session::Trouble)>;

    CatalogCache(std::shared_ptr<OwnConnections> connections, os::Executor worker, os::Executor networkThread);

    /// Its snapshot is null until the first refresh has succeeded.
    session::SharedCatalog get();
    /// Null while the snapshot is not current.
    session::KnownReads* knownReads() { return isCurrent() ? &m_knownReads : nullptr; }
    void refresh(Callback done);
    /// With `mustReload`, the next snapshot is a new one even if nothing has changed, which ends all reuse of
    /// classifications.
    void invalidate(bool mustReload = false);
    /// The log says, once, which of them the catalog lacks: a misspelt secret would otherwise go unprotected unseen.
    void expectSecrets(const std::vector<std::string>& names);

private:
    using Clock = std::chrono::steady_clock;

    /// Starts the next check if that is due.
    bool isCurrent();
    void startCheck();
    void finishCheck(std::shared_ptr<const catalog::Snapshot> snapshot, const session::Trouble& trouble);
    void warnOfMissingSecrets();

    std::shared_ptr<OwnConnections> m_connections;
    os::Executor m_worker;
    os::Executor m_networkThread;
    std::shared_ptr<const catalog::Snapshot> m_snapshot;
    session::KnownReads m_knownReads;
    /// When the last successful check ended, unless a change has been made through the gate since it began.
    std::optional<Clock::time_point> m_checked;
    bool m_isChecking = false;
    bool m_isCheckOvertaken = false;
    bool m_mustReload = false;
    std::vector<Callback> m_awaitingThisCheck;
    std::vector<Callback> m_awaitingNextCheck;
    /// Whether each was missing from the last snapshot.
    std::map<std::string, bool> m_expectedSecrets;
};

} // namespace countersign::server
