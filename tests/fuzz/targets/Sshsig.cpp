#include "signing/SshSignature.h"
#include "targets/Property.h"
#include "targets/Target.h"
#include "wire/Crypto.h"

namespace countersign::fuzz {
namespace {

// What `ssh-keygen -Y sign` made of the message, with each of its two hashes. The private key was not kept.
constexpr std::string_view signedMessage = "approve";
constexpr std::string_view signerKey =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAwnMzCHpOzKs1Mgt3gqvCtgJl0nlGUz/cf9lSWcIxPB";
constexpr std::string_view withSha512 =
    "U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAgDCczMIek7MqzUyC3eCq8K2AmXSeUZTP9x/2VJZwjE8EAAAALY291bnRl"
    "cnNpZ24AAAAAAAAABnNoYTUxMgAAAFMAAAALc3NoLWVkMjU1MTkAAABAu4KTYO+fTD6x/e52cXZWKP8vLi0LwtnaqIMWb4hEJR/M"
    "aIS9+eQJya3pPRfADBhoJ831fuz3cptmQCBfje+0Cw==";
constexpr std::string_view withSha256 =
    "U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAgDCczMIek7MqzUyC3eCq8K2AmXSeUZTP9x/2VJZwjE8EAAAALY291bnRl"
    "cnNpZ24AAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABA/yNo143AZel38I65s3MFnirljTlrQ5iobldi+sBzjjvv"
    "1TpsecODnAwPNBdt11bNF0VZXQJISX3KJyImKVDFAA==";

std::string armoured(std::string_view base64)
{
    return "-----BEGIN SSH SIGNATURE-----\n" + std::string(base64) + "\n-----END SSH SIGNATURE-----\n";
}

std::string withoutLayout(std::string text)
{
    text.erase(text.find_last_not_of(" \r\n") + 1);
    std::erase_if(text, [](char character) { return character == '\r' || character == '\n'; });
    return text;
}

bool checkSignature(const std::string& signature)
{
    const auto signer = signing::signerOf(signature, signedMessage);
    if (!signer) {
        return false;
    }
    const std::string text = withoutLayout(signature);
    require(text == withoutLayout(armoured(withSha512)) || text == withoutLayout(armoured(withSha256)),
            "no signature verifies but the genuine ones");
    require(signer->toOpenSsh() == signerKey, "a signature names its signer");
    require(!signing::signerOf(signature, "reject"), "a signature covers one message");
    require(!signing::signerOf(signature, signedMessage, "git"), "a signature is valid in one namespace");
    return true;
}

} // namespace

/// The input is a signature, and also the bytes within one, which mutations could hardly reach through base64.
bool checkSshsig(std::string_view input)
{
    return checkSignature(std::string(input)) || checkSignature(armoured(wire::toBase64(input)));
}

} // namespace countersign::fuzz
