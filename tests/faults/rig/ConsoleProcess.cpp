#include "faults/rig/ConsoleProcess.h"

#include "os/Random.h"
#include "signing/SigningKey.h"
#include "support/Paths.h"

namespace countersign::faults {

ConsoleProcess::ConsoleProcess(const std::filesystem::path& gateSocket)
    : m_relay(socket(), gateSocket, std::bind_front(&ConsoleProcess::overhear, this))
{
}

void ConsoleProcess::start()
{
    // As for the demo, it then keeps away from the keychain, the session bus and the user's settings.
    m_process.emplace(
        os::Command{.program = test::builtProgram("countersign-console"),
                    .arguments = {"--demo", "--socket", socket()},
                    .environment = {{"QT_QPA_PLATFORM", "offscreen"}, {"XDG_RUNTIME_DIR", m_folder.path()}},
                    .input = os::randomHex(signing::SigningKey::seedSize) + '\n',
                    .logFile = logFile()});
}

void ConsoleProcess::kill()
{
    if (const int status = m_process->stop(SIGKILL); status != 128 + SIGKILL) {
        throw std::runtime_error("the console had exited with " + std::to_string(status));
    }
}

Relay::Fate ConsoleProcess::overhear(Relay::Direction direction, std::string_view bytes)
{
    if (direction == Relay::Direction::ToServer && bytes.find("\"subscribe\"") != std::string_view::npos) {
        ++m_subscriptions;
    }
    return Relay::Fate::Forward;
}

} // namespace countersign::faults
