#include "TargetArguments.h"

#include "SetupGroup.h"
#include "model/Names.h"
#include "operate/Error.h"
#include "operate/Passphrase.h"
#include "report/Visible.h"
#include "setup/Interruption.h"

#include <fmt/core.h>

#include <cstdlib>
#include <iostream>

namespace countersign::cli {
namespace {

constexpr const char* databaseUrlVariable = "COUNTERSIGN_DATABASE_URL";

/// Empty if none comes.
std::string readDatabaseUrl()
try {
    return operate::readPassphrase("The database's URL (not shown as you type): ");
} catch (const operate::Error&) {
    return {};
}

bool askToPin(const setup::PresentedAuthority& authority)
{
    std::cerr << fmt::format("The server's certificate comes from an authority that this machine does not know:\n"
                             "  {}\n  SHA-256 {}\nAnyone on the way could present such a name. Compare the "
                             "fingerprint with one from the database's provider.\nTrust this authority? Type yes: ",
                             report::visible(authority.subject), authority.fingerprint);
    return setup::askInterruptibly("") == "yes";
}

} // namespace

void TargetArguments::addTo(CLI::App& command)
{
    command.add_option("url,--url", m_options.url, "The database's URL (else standard input)")
        ->envname(databaseUrlVariable)
        ->type_name("URL");
    CLI::Option* caFile =
        command.add_option("--ca-file", m_options.trust.caFile, "The authority of the database's certificate")
            ->type_name("FILE");
    command
        .add_option("--fingerprint", m_options.trust.fingerprint,
                    "Pin the authority that the server presents, if it has this fingerprint")
        ->type_name("SHA256")
        ->excludes(caFile);
    command.add_option("--environment", m_options.environment, "Shown in every review")->capture_default_str();
    command.add_option("--mode", m_mode, "What passes without approval")
        ->check(CLI::IsMember({"read-only", "strict", "write"}))
        ->capture_default_str();
}

setup::TargetOptions TargetArguments::read(setup::Preparer prepare) const
{
    // No program that is started from here on, sudo or the console, is to inherit the password.
    ::unsetenv(databaseUrlVariable);
    setup::TargetOptions options = m_options;
    options.mode = model::fromName<model::Mode>(m_mode).value_or(options.mode);
    options.prepare = std::move(prepare);
    if (options.url.empty()) {
        options.url = readDatabaseUrl();
    }
    if (hasTerminal()) {
        options.trust.confirm = askToPin;
    }
    return options;
}

} // namespace countersign::cli
