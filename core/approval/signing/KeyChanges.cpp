#include "signing/KeyChanges.h"

#include "signing/SshSignature.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace countersign::signing {
namespace {

constexpr std::string_view rotationNamespace = "countersign-rotation";

/// It names the old key, so that no other approver can present the proof and claim the new key.
std::string rotationClaim(std::string_view gate, std::string_view oldKey)
{
    return fmt::format("{}\n{}\n", gate, oldKey);
}

bool isHeldByAnother(const Approver& approver, const Approvers& approvers)
{
    return std::ranges::any_of(
        approvers, [&](const Approver& other) { return other.key == approver.key && other.name != approver.name; });
}

} // namespace

void KeyChanges::record(const model::AcceptedReceipt& act)
{
    const model::Deed deed = model::decodeAct(act.receipt.decision).deed;
    if (const auto* rotation = std::get_if<model::RotateKey>(&deed)) {
        const std::string successor = PublicKey::parse(rotation->newKey).toOpenSsh();
        if (!isRetired(successor) && successor != act.publicKey) {
            m_successors.emplace(act.publicKey, successor);
        }
    } else if (const auto* revocation = std::get_if<model::RevokeApprover>(&deed)) {
        std::ranges::for_each(revocation->keys, std::bind_front(&KeyChanges::revokeWithHeirs, this));
    }
}

Approvers KeyChanges::appliedTo(const Approvers& enrolled) const
{
    Approvers approvers;
    for (Approver approver : enrolled) {
        if (const auto heir = heirOf(approver.key.toOpenSsh())) {
            approver.key = PublicKey::parse(*heir);
            // One key under two names would count as two approvers.
            if (!isHeldByAnother(approver, enrolled) && !isHeldByAnother(approver, approvers) &&
                std::ranges::count(approvers, approver) == 0) {
                approvers.push_back(std::move(approver));
            }
        }
    }
    return approvers;
}

std::optional<std::string> KeyChanges::objectionTo(const VerifiedAct& act, const Approvers& enrolled) const
{
    return std::holds_alternative<model::RotateKey>(act.act().deed) ? objectionToRotation(act, enrolled)
                                                                    : objectionToRevocation(act, enrolled);
}

void KeyChanges::revokeWithHeirs(const std::string& key)
{
    m_revoked.insert(key);
    for (auto step = m_successors.find(key); step != m_successors.end(); step = m_successors.find(step->second)) {
        m_revoked.insert(step->second);
    }
}

bool KeyChanges::isRetired(const std::string& key) const
{
    return m_successors.contains(key) || m_revoked.contains(key);
}

std::optional<std::string> KeyChanges::heirOf(std::string key) const
{
    while (!m_revoked.contains(key)) {
        const auto successor = m_successors.find(key);
        if (successor == m_successors.end()) {
            return key;
        }
        key = successor->second;
    }
    return std::nullopt;
}

std::optional<std::string> KeyChanges::objectionToRotation(const VerifiedAct& act, const Approvers& enrolled) const
{
    const auto& rotation = std::get<model::RotateKey>(act.act().deed);
    const auto holder =
        signerOf(rotation.proof, rotationClaim(act.act().gate, act.accepted().publicKey), rotationNamespace);
    if (!holder || holder->toOpenSsh() != rotation.newKey) {
        return "The new key has not signed for this rotation.";
    }
    if (isRetired(rotation.newKey) || std::ranges::count(appliedTo(enrolled), *holder, &Approver::key) > 0) {
        return "The new key is enrolled already, or was before.";
    }
    return std::nullopt;
}

std::optional<std::string> KeyChanges::objectionToRevocation(const VerifiedAct& act, const Approvers& enrolled) const
{
    const auto& revocation = std::get<model::RevokeApprover>(act.act().deed);
    const Approvers approvers = appliedTo(enrolled);
    const auto keys = revocationOf(revocation.approver, approvers).keys;
    if (keys.empty()) {
        return "No approver of that name is enrolled.";
    }
    // Heirs are compared, or whoever stole a key could outrun each revocation by rotating.
    std::set<std::optional<std::string>> reached;
    for (const std::string& key : revocation.keys) {
        reached.insert(heirOf(key));
    }
    if (reached != decltype(reached)(keys.begin(), keys.end())) {
        return "That approver's keys have changed meanwhile. Revoke them again.";
    }
    if (keys.size() == approvers.size()) {
        return "That is the last approver. Enrol another first, or remove them from the approvers' file.";
    }
    return std::nullopt;
}

std::optional<Rotation> makeRotation(const SealedKey& current, std::string_view passphrase, const std::string& gate,
                                     os::Time now)
{
    const auto oldKey = current.unseal(passphrase);
    if (!oldKey) {
        return std::nullopt;
    }
    const SigningKey newKey = SigningKey::generate();
    model::RotateKey deed{newKey.publicKey().toOpenSsh(),
                          signMessage(newKey, rotationClaim(gate, oldKey->publicKey().toOpenSsh()), rotationNamespace)};
    return Rotation{SealedKey::seal(newKey, passphrase), makeAct(gate, std::move(deed), {}, now, signerFor(*oldKey))};
}

bool isInterruptedRotation(const SealedKey& current, const SealedKey& successor, const Approvers& approvers)
{
    return successor.publicKey() != current.publicKey() &&
           std::ranges::count(approvers, successor.publicKey(), &Approver::key) > 0;
}

model::RevokeApprover revocationOf(const std::string& name, const Approvers& approvers)
{
    model::RevokeApprover revocation{name};
    for (const Approver& approver : approvers) {
        if (approver.name == name) {
            revocation.keys.push_back(approver.key.toOpenSsh());
        }
    }
    return revocation;
}

} // namespace countersign::signing
