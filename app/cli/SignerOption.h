#pragma once

#include "Commands.h"
#include "signing/Decide.h"

namespace countersign::cli {

/// `--ssh-key`, with which a command signs through ssh-keygen and not with the keychain's key.
class SignerOption {
public:
    void addTo(CLI::App* command);

    [[nodiscard]] signing::Signer chosen() const;

private:
    std::optional<std::string> m_sshKey;
};

} // namespace countersign::cli
