#pragma once

#include "signing/SigningKey.h"

#include <filesystem>
#include <optional>

/// OpenSSH's SSHSIG format. A signature is valid only in the namespace that it was made for.
namespace countersign::signing {

inline constexpr std::string_view signatureNamespace = "countersign";

/// An armoured signature, as `ssh-keygen -Y sign` makes them.
std::string signMessage(const SigningKey& key, std::string_view message, std::string_view purpose = signatureNamespace);

/// The same through `ssh-keygen -Y sign`, which may ask for the key's passphrase or use an SSH agent. Throws Error.
std::string signMessageWithSshKeygen(const std::filesystem::path& keyFile, std::string_view message);

/// The key that signed `message`, which says nothing about whether to trust it. None for any invalid signature.
std::optional<PublicKey> signerOf(std::string_view signature, std::string_view message,
                                  std::string_view purpose = signatureNamespace);

} // namespace countersign::signing
