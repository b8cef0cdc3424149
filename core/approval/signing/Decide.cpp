#include "signing/Decide.h"

#include "model/Encoding.h"
#include "signing/Digest.h"
#include "signing/SshSignature.h"

namespace countersign::signing {

Signer signerFor(SigningKey key)
{
    return [key = std::move(key)](std::string_view message) { return signMessage(key, message); };
}

Signer sshKeygenSigner(std::filesystem::path keyFile)
{
    return
        [keyFile = std::move(keyFile)](std::string_view message) { return signMessageWithSshKeygen(keyFile, message); };
}

model::Decision decisionOn(std::string_view document, const Choice& choice, os::Time now)
{
    const model::Request request = model::decodeRequest(document);
    return {
        .kind = choice.kind,
        .gate = request.gate,
        .request = request.id,
        .requestSha256 = sha256Hex(document),
        .confirm = choice.confirm,
        .maxRows = choice.maxRows,
        .reason = choice.reason,
        .time = now,
    };
}

model::Receipt makeReceipt(std::string_view document, const Choice& choice, os::Time now, const Signer& signer)
{
    const std::string decision = model::encode(decisionOn(document, choice, now));
    return {decision, signer(decision)};
}

} // namespace countersign::signing
