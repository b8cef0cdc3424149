#include "SignerOption.h"

#include "operate/Keys.h"

namespace countersign::cli {

void SignerOption::addTo(CLI::App* command)
{
    command->add_option("--ssh-key", m_sshKey, "Sign through ssh-keygen, not with the keychain's key")
        ->type_name("FILE");
}

signing::Signer SignerOption::chosen() const
{
    return m_sshKey ? signing::sshKeygenSigner(*m_sshKey) : operate::keychainSigner();
}

} // namespace countersign::cli
