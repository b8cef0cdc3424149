#include "server/AuditService.h"

#include "ledger/Chain.h"
#include "ledger/Verify.h"

#include <spdlog/spdlog.h>

#include <condition_variable>

#include <sys/resource.h>
#include <unistd.h>

namespace countersign::server {
namespace {

constexpr std::chrono::hours verificationInterval{1};
constexpr int verificationNiceness = 10;

} // namespace

AuditService::AuditService(std::filesystem::path ledger, signing::SigningKey key)
    : m_ledger(std::move(ledger))
    , m_key(std::move(key))
    , m_thread([this](const std::stop_token& stop) { keepVerifying(stop); })
{
}

control::Attestation AuditService::attest(const control::Attest& call) const
{
    control::Attestation attestation;
    {
        const std::scoped_lock lock(m_mutex);
        attestation.isVerified = m_fault.has_value();
        attestation.fault = m_fault.value_or("");
    }
    try {
        const ledger::Standing standing = ledger::standingOf(m_ledger, call.remembered);
        attestation.latest = standing.latest;
        attestation.holdsRemembered = standing.holdsMark;
        const auto latest = standing.latest ? signing::openCheckpoint(*standing.latest) : std::nullopt;
        if (attestation.fault.empty() && latest && latest->checkpoint.breach) {
            attestation.fault = ledger::breachMessage(*latest->checkpoint.breach);
        }
    } catch (const ledger::LedgerError& error) {
        attestation.fault = error.what();
    }
    return control::signAttestation(m_key, call, std::move(attestation));
}

void AuditService::keepVerifying(const std::stop_token& stop)
{
    // On Linux this lowers one thread, so agents never wait for a verification.
    setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), verificationNiceness);
    std::condition_variable_any pause;
    while (!stop.stop_requested()) {
        const std::string fault = findFault(stop);
        if (!fault.empty() && !stop.stop_requested()) {
            spdlog::error("The ledger is NOT intact: {}", fault);
        }
        std::unique_lock lock(m_mutex);
        m_fault = fault;
        pause.wait_for(lock, stop, verificationInterval, [] { return false; });
    }
}

std::string AuditService::findFault(const std::stop_token& stop) const
{
    try {
        const auto verification = ledger::verify(m_ledger, {.gate = m_key.publicKey().fingerprint()}, stop);
        return verification.fault.value_or(ledger::Fault()).message;
    } catch (const std::exception& error) {
        return error.what();
    }
}

} // namespace countersign::server
