#include "signing/Provenance.h"

#include "model/Timestamp.h"
#include "signing/SshSignature.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::signing {
namespace {

/// The approver may be on another machine, with the socket forwarded.
constexpr std::chrono::seconds clockTolerance{60};

Refusal unenrolledRefusal(const PublicKey& key, const Approvers& approvers)
{
    const auto holder = std::ranges::find(approvers, key, &Approver::key);
    return {RefusalCause::Unenrolled,
            holder == approvers.end()
                ? fmt::format("the key {} is not enrolled with this gate", key.fingerprint())
                : fmt::format("the key {} of {} is outside its period of validity", key.fingerprint(), holder->name)};
}

} // namespace

std::variant<Approver, Refusal> enrolledSignerOf(const model::Receipt& receipt, const Approvers& approvers,
                                                 os::Time now)
{
    const auto key = signerOf(receipt.signature, receipt.decision);
    if (!key) {
        return Refusal{RefusalCause::Forged, "the signature is not a valid Ed25519 signature of this decision"};
    }
    const auto approver = std::ranges::find_if(
        approvers, [&](const Approver& candidate) { return candidate.key == *key && candidate.isValidAt(now); });
    if (approver == approvers.end()) {
        return unenrolledRefusal(*key, approvers);
    }
    return *approver;
}

std::optional<Refusal> checkFreshness(os::Time signedAt, os::Time now, std::chrono::seconds lifetime)
{
    if (signedAt > now + clockTolerance) {
        return Refusal{RefusalCause::FutureDated, fmt::format("the decision is dated {}, but the gate's clock reads {}",
                                                              model::formatTime(signedAt), model::formatTime(now))};
    }
    if (const os::Time end = signedAt + lifetime; now >= end) {
        return Refusal{RefusalCause::Expired, "the receipt expired at " + model::formatTime(end)};
    }
    return std::nullopt;
}

bool isBlank(std::string_view reason)
{
    return reason.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

} // namespace countersign::signing
