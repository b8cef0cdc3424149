#include "signing/SshSignature.h"

#include "os/Files.h"
#include "os/Process.h"
#include "os/TemporaryDirectory.h"
#include "signing/Sodium.h"
#include "signing/SshWire.h"

#include <sodium.h>

namespace countersign::signing {
namespace {

constexpr std::string_view sshsigMagic = "SSHSIG";
constexpr std::uint32_t sshsigVersion = 1;
constexpr std::string_view armourBegin = "-----BEGIN SSH SIGNATURE-----\n";
constexpr std::string_view armourEnd = "\n-----END SSH SIGNATURE-----";
constexpr std::size_t armourWidth = 70;

/// The fields that the signature and the signed bytes share: namespace, a reserved string and the hash's name.
std::string signatureContext(std::string_view purpose, std::string_view hashName)
{
    return sshString(purpose) + sshString("") + sshString(hashName);
}

std::string signedBytes(std::string_view purpose, std::string_view hashName, std::string_view message)
{
    const std::string digest = hashName == "sha256" ? sha256(message) : sha512(message);
    return std::string(sshsigMagic) + signatureContext(purpose, hashName) + sshString(digest);
}

std::string armour(std::string_view blob)
{
    const std::string text = toBase64(blob);
    std::string armoured(armourBegin);
    for (std::size_t start = 0; start < text.size(); start += armourWidth) {
        armoured.append(start == 0 ? "" : "\n").append(text, start, armourWidth);
    }
    return armoured.append(armourEnd) + '\n';
}

std::string_view withoutTrailingBlanks(std::string_view text)
{
    return text.substr(0, text.find_last_not_of(" \r\n") + 1);
}

/// No more lenient than ssh-keygen, so that every receipt that the gate accepts can be checked without it.
std::optional<std::string> unarmour(std::string_view text)
{
    text = withoutTrailingBlanks(text);
    if (!text.starts_with(armourBegin)) {
        return std::nullopt;
    }
    text.remove_prefix(armourBegin.size());
    if (!text.ends_with(armourEnd)) {
        return std::nullopt;
    }
    text.remove_suffix(armourEnd.size());
    return fromBase64(text);
}

} // namespace

std::string signMessage(const SigningKey& key, std::string_view message, std::string_view purpose)
{
    constexpr std::string_view hashName = "sha512";
    return armour(std::string(sshsigMagic) + sshInteger(sshsigVersion) + sshString(keyBlob(key.publicKey())) +
                  signatureContext(purpose, hashName) +
                  sshString(ed25519Blob(key.signRaw(signedBytes(purpose, hashName, message)))));
}

std::string signMessageWithSshKeygen(const std::filesystem::path& keyFile, std::string_view message)
{
    if (!os::findProgram("ssh-keygen")) {
        throw Error("signing with an SSH key needs ssh-keygen, from the package openssh-client");
    }
    // The message goes in a file because ssh-keygen asks for a passphrase only if standard input is the terminal.
    const os::TemporaryDirectory folder;
    const std::string file = folder.path() / "decision.json";
    os::writeFile(file, message);
    const os::Completion result = os::run({
        .program = "ssh-keygen",
        .arguments = {"-q", "-Y", "sign", "-n", std::string(signatureNamespace), "-f", keyFile, file},
        .input = std::nullopt,
    });
    if (result.status != 0) {
        throw Error("ssh-keygen could not sign: " + std::string(withoutTrailingBlanks(result.errors)));
    }
    std::string signature = os::readFile(file + ".sig");
    if (!signerOf(signature, message)) {
        throw Error(keyFile.string() + " is not a plain Ed25519 key; make one with `ssh-keygen -t ed25519`");
    }
    return signature;
}

std::optional<PublicKey> signerOf(std::string_view signature, std::string_view message, std::string_view purpose)
{
    const std::string blob = unarmour(signature).value_or("");
    SshReader reader(blob);
    const bool isSshsig = reader.bytes(sshsigMagic.size()) == sshsigMagic && reader.integer() == sshsigVersion;
    const auto key = keyFromBlob(reader.string());
    const bool isForPurpose = reader.string() == purpose && reader.string().empty();
    const std::string_view hashName = reader.string();
    const auto raw = payloadOfBlob(reader.string(), crypto_sign_ed25519_BYTES);
    if (!isSshsig || !isForPurpose || !key || !raw || !reader.hasReadExactly() ||
        (hashName != "sha512" && hashName != "sha256")) {
        return std::nullopt;
    }
    const std::string bytes = signedBytes(purpose, hashName, message);
    if (crypto_sign_ed25519_verify_detached(bytesOf(*raw), bytesOf(bytes), bytes.size(), key->bytes.data()) != 0) {
        return std::nullopt;
    }
    return key;
}

} // namespace countersign::signing
