#pragma once

#include "signing/SealedKey.h"
#include "signing/VerifiedAct.h"

#include <map>
#include <set>

namespace countersign::signing {

/// The rotations and revocations that a gate has accepted. They lie over the approvers' file, which an installed gate
/// cannot write. Each key still counts only while the file has it, or the key that it descends from.
class KeyChanges {
public:
    /// Passes over an act of another kind. Throws model::FormatError or Error for one that no gate would accept.
    void record(const model::AcceptedReceipt& act);

    /// Who may sign, given those of the file.
    [[nodiscard]] Approvers appliedTo(const Approvers& enrolled) const;

    /// Why this rotation or revocation cannot be carried out, as a sentence.
    [[nodiscard]] std::optional<std::string> objectionTo(const VerifiedAct& act, const Approvers& enrolled) const;

private:
    /// The approvers' file may come to name any of them.
    void revokeWithHeirs(const std::string& key);
    [[nodiscard]] bool isRetired(const std::string& key) const;
    /// None where it, or a key that took its place, has been revoked.
    [[nodiscard]] std::optional<std::string> heirOf(std::string key) const;
    [[nodiscard]] std::optional<std::string> objectionToRotation(const VerifiedAct& act,
                                                                 const Approvers& enrolled) const;
    [[nodiscard]] std::optional<std::string> objectionToRevocation(const VerifiedAct& act,
                                                                   const Approvers& enrolled) const;

    /// Keys are in OpenSSH's one-line form.
    std::map<std::string, std::string> m_successors;
    std::set<std::string> m_revoked;
};

struct Rotation {
    /// To be stored before the act is sent.
    SealedKey successor;
    model::Receipt act;
};

/// A new key under the same passphrase, and the act that hands over to it. None for a wrong passphrase. It takes as
/// long as sealing does.
std::optional<Rotation> makeRotation(const SealedKey& current, std::string_view passphrase, const std::string& gate,
                                     os::Time now);

/// Whether the gate took `successor` in a rotation that ended before the keychain gave up `current`. That rotation is
/// then to be finished: a new one would overwrite the only key that the gate accepts.
[[nodiscard]] bool isInterruptedRotation(const SealedKey& current, const SealedKey& successor,
                                         const Approvers& approvers);

/// Of every key that this person has now.
model::RevokeApprover revocationOf(const std::string& name, const Approvers& approvers);

} // namespace countersign::signing
