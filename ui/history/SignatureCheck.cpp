#include "ui/history/SignatureCheck.h"

#include "signing/SshSignature.h"
#include "ui/style/Wording.h"

#include <algorithm>

namespace countersign::ui {

SignatureCheck failedSignature(const model::AcceptedReceipt& accepted, const QString& cause)
{
    return {false, Tone::Danger,
            "✗ Signature check failed: the receipt in the name of " + visibleMessage(accepted.approver) + " " + cause +
                ". Run countersign audit verify."};
}

SignatureCheck checkSignature(const model::AcceptedReceipt& accepted, const signing::Approvers* enrolled)
{
    const auto signer = signing::signerOf(accepted.receipt.signature, accepted.receipt.decision);
    if (!signer) {
        return failedSignature(accepted, "is not what was signed");
    }
    if (signer->toOpenSsh() != accepted.publicKey) {
        return failedSignature(accepted, "was signed by another key than the one on record");
    }
    const QString valid = "Signature checked just now: valid";
    const QString key = toQt(signer->fingerprint());
    if (enrolled == nullptr) {
        return {true, Tone::Good, "✓ " + valid + ", by the key " + key};
    }
    // Anyone who can write the ledger can sign with a key of their own, and put any name beside it.
    const auto owner = std::ranges::find(*enrolled, *signer, &signing::Approver::key);
    if (owner != enrolled->end() && owner->name == accepted.approver) {
        return {true, Tone::Good, "✓ " + valid + ", by " + visibleMessage(owner->name) + "'s key " + key};
    }
    const QString standing =
        owner == enrolled->end() ? "is not enrolled today" : "is today enrolled for " + visibleMessage(owner->name);
    return {true, Tone::Caution,
            valid + ", but its key " + key + " " + standing + ". countersign audit verify tells whose it was then."};
}

} // namespace countersign::ui
