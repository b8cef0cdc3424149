#include "control/Attestation.h"

#include "signing/SshSignature.h"

#include <fmt/core.h>

namespace countersign::control {
namespace {

/// Its own, because the gate signs a challenge from anyone who can open the socket.
constexpr std::string_view attestationNamespace = "countersign-attestation";

std::string attestedBytes(const Attest& call, const Attestation& attestation)
{
    std::string bytes;
    const auto add = [&bytes](std::string_view field) { bytes += fmt::format("{}:{},", field.size(), field); };
    add(call.challenge);
    add(call.remembered ? call.remembered->toString() : "");
    add(attestation.latest ? attestation.latest->statement : "");
    add(attestation.holdsRemembered ? "yes" : "no");
    add(attestation.isVerified ? "yes" : "no");
    add(attestation.fault);
    return bytes;
}

} // namespace

Attestation signAttestation(const signing::SigningKey& key, const Attest& call, Attestation attestation)
{
    attestation.signature = signing::signMessage(key, attestedBytes(call, attestation), attestationNamespace);
    return attestation;
}

std::optional<signing::PublicKey> attesterOf(const Attest& call, const Attestation& attestation)
{
    return signing::signerOf(attestation.signature, attestedBytes(call, attestation), attestationNamespace);
}

} // namespace countersign::control
