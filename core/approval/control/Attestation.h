#pragma once

#include "signing/Checkpoint.h"

namespace countersign::control {

/// Answered by an Attestation.
struct Attest {
    /// Random and new each time, so that no earlier answer can be played back.
    std::string challenge;
    /// The last checkpoint that the caller saw.
    std::optional<signing::Mark> remembered;

    bool operator==(const Attest&) const = default;
};

/// What the gate says of its ledger, and its proof that it holds its key.
struct Attestation {
    std::optional<signing::SignedCheckpoint> latest;
    /// False if the ledger has no entry with the remembered sequence number and hash.
    bool holdsRemembered = true;
    /// Whether the gate has finished verifying the whole ledger since it started.
    bool isVerified = false;
    /// What is wrong with the ledger; empty if nothing is known to be.
    std::string fault;
    /// Of the call and all the above.
    std::string signature;

    bool operator==(const Attestation&) const = default;
};

/// `attestation` with its signature.
Attestation signAttestation(const signing::SigningKey& key, const Attest& call, Attestation attestation);

/// The key that gave this very answer to this very call. None for an invalid signature.
std::optional<signing::PublicKey> attesterOf(const Attest& call, const Attestation& attestation);

} // namespace countersign::control
