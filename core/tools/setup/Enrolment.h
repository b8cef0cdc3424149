#pragma once

#include "signing/Approvers.h"

// These edit the gate's allowed_signers file, keep all else in it as it was, and write nothing that the gate would
// refuse. They throw Error, signing::Error or config::ConfigError.
namespace countersign::setup {

/// Takes `ssh-ed25519 AAAA…`, or the name of a file that holds it.
signing::PublicKey readPublicKey(const std::string& keyOrFile);

signing::Approvers listApprovers(const std::filesystem::path& configFile);

void addApprover(const std::filesystem::path& configFile, const std::string& name, const signing::PublicKey& key);

/// Removes every key of the approver of that name, or the one key with that fingerprint. Returns what went.
signing::Approvers removeApprover(const std::filesystem::path& configFile, const std::string& nameOrFingerprint);

} // namespace countersign::setup
