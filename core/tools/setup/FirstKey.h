#pragma once

#include "os/Process.h"
#include "signing/PublicKey.h"

namespace countersign::setup {

/// Finds out at the terminal which key is the operator's. An agent that runs as the operator can write to the keychain,
/// so a key that lies there counts only with the code that the console showed on making it, or with its passphrase.
class FirstKey {
public:
    /// `console` opens the first-run page. Absent where there is no display.
    explicit FirstKey(std::optional<os::Command> console);

    /// Absent if the person leaves it for later.
    std::optional<signing::PublicKey> ask();

    /// Unless it has been opened. It outlives this program. Returns whether it is open.
    bool openConsole();

private:
    std::optional<os::Command> m_command;
    std::optional<os::Process> m_console;
};

} // namespace countersign::setup
