#pragma once

#include "model/Decision.h"
#include "signing/SigningKey.h"

#include <filesystem>
#include <functional>

namespace countersign::signing {

/// What the approver chose. Nothing is filled in or checked on their behalf: the gate judges it.
struct Choice {
    model::DecisionKind kind = model::DecisionKind::Reject;
    std::string confirm;
    /// Absent for no cap. Offer `model::proposedRowCap`.
    std::optional<std::int64_t> maxRows;
    std::string reason;
};

/// Makes an armoured SSHSIG signature for a message.
using Signer = std::function<std::string(std::string_view message)>;

Signer signerFor(SigningKey key);
Signer sshKeygenSigner(std::filesystem::path keyFile);

/// The decision on `document`, the exact bytes that the approver was shown, from which the gate, the request's id and
/// the hash are all taken. Throws model::FormatError.
model::Decision decisionOn(std::string_view document, const Choice& choice, os::Time now);

/// That decision, signed. Throws model::FormatError or Error.
model::Receipt makeReceipt(std::string_view document, const Choice& choice, os::Time now, const Signer& signer);

} // namespace countersign::signing
