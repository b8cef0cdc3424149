#pragma once

#include "control/Messages.h"
#include "signing/SigningKey.h"

#include <filesystem>
#include <mutex>
#include <thread>

namespace countersign::server {

/// Verifies the ledger on a thread of its own, at the start and every hour, and tells consoles how it stands.
class AuditService {
public:
    AuditService(std::filesystem::path ledger, signing::SigningKey key);

    /// Any thread may call it, and it waits for the disk. A ledger that cannot be read is a fault in the answer.
    [[nodiscard]] control::Attestation attest(const control::Attest& call) const;

private:
    void keepVerifying(const std::stop_token& stop);
    [[nodiscard]] std::string findFault(const std::stop_token& stop) const;

    std::filesystem::path m_ledger;
    signing::SigningKey m_key;
    mutable std::mutex m_mutex;
    /// Absent until the first verification has ended, and empty if the last found nothing.
    std::optional<std::string> m_fault;
    std::jthread m_thread;
};

} // namespace countersign::server
