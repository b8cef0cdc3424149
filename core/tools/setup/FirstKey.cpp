#include "setup/FirstKey.h"

#include "keychain/EnrolmentCode.h"
#include "operate/Keys.h"
#include "os/Random.h"
#include "report/Visible.h"
#include "setup/Enrolment.h"
#include "setup/Error.h"
#include "setup/Interruption.h"
#include "signing/SshSignature.h"

#include <iostream>

namespace countersign::setup {
namespace {

using OptionalKey = std::optional<signing::PublicKey>;

void tellOperator(std::string_view text)
{
    std::cout << report::visibleBlock(text) << '\n' << std::flush;
}

/// The end of input is a no.
bool agreesTo(const std::string& question)
{
    const auto answer = askInterruptibly(question + " [Y/n] ");
    return answer && (answer->empty() || answer->starts_with('y') || answer->starts_with('Y'));
}

OptionalKey untilGivenUp(const std::string& question, const std::function<signing::PublicKey()>& attempt)
{
    for (bool isWanted = agreesTo(question); isWanted; isWanted = agreesTo("Try again?")) {
        try {
            return attempt();
        } catch (const std::runtime_error& error) {
            tellOperator(std::string("That did not work: ") + error.what());
        }
    }
    return std::nullopt;
}

/// Asks until `keyFor` takes an answer, or there is none.
OptionalKey askForKey(std::string_view question, const std::function<signing::PublicKey(const std::string&)>& keyFor)
{
    while (true) {
        const std::string answer = askInterruptibly(question).value_or("");
        if (answer.empty()) {
            return std::nullopt;
        }
        try {
            return keyFor(answer);
        } catch (const std::runtime_error& error) {
            tellOperator(std::string("That did not work: ") + error.what());
        }
    }
}

signing::PublicKey keyWithCode(const std::string& code)
{
    const auto key = operate::findOperatorKey();
    if (!key) {
        throw Error("the keychain holds no key yet. Create it in the console first");
    }
    if (!keychain::isEnrolmentCodeOf(*key, code)) {
        throw Error("the key in the keychain has another code. If you typed it right, another program has replaced "
                    "your key");
    }
    return *key;
}

signing::PublicKey provedByPassphrase(const signing::PublicKey& key)
{
    const std::string challenge = "enrol " + os::randomHex(16);
    if (signing::signerOf(operate::keychainSigner()(challenge), challenge) != key) {
        throw Error("the keychain now holds another key");
    }
    return key;
}

OptionalKey askForSshKey()
{
    tellOperator("An Ed25519 SSH key will do instead. Take one that has a passphrase and is in no SSH agent.");
    return askForKey(
        "Its .pub file, or the key itself (Enter to leave this for later): ", [](const std::string& answer) {
            const char* const home = std::getenv("HOME");
            return readPublicKey(answer.starts_with("~/") && home != nullptr ? home + answer.substr(1) : answer);
        });
}

OptionalKey askInTerminal(const OptionalKey& existing)
{
    if (!existing) {
        return untilGivenUp("Make a key here, and keep it in your keychain?", operate::createOperatorKey);
    }
    tellOperator("Your keychain holds the key " + existing->fingerprint() + ". Its passphrase shows that it is yours.");
    return untilGivenUp("Enrol it?", [&] { return provedByPassphrase(*existing); });
}

} // namespace

FirstKey::FirstKey(std::optional<os::Command> console)
    : m_command(std::move(console))
{
}

std::optional<signing::PublicKey> FirstKey::ask()
{
    tellOperator("\nNobody can approve until a key is enrolled.");
    try {
        if (!operate::findOperatorKey() && openConsole()) {
            tellOperator("The console has opened. Create your key there.");
            if (auto key = askForKey("The code that it then shows (Enter to go on without it): ", keyWithCode)) {
                return key;
            }
        }
        if (auto key = askInTerminal(operate::findOperatorKey())) {
            return key;
        }
    } catch (const operate::Error& error) {
        tellOperator(std::string("The keychain cannot be used. ") + error.what());
    }
    return askForSshKey();
}

bool FirstKey::openConsole()
{
    if (m_command) {
        os::Command command = *std::exchange(m_command, std::nullopt);
        command.hasOwnSession = true;
        command.stopSignal = std::nullopt;
        // One that cannot reach the display ends at once.
        if (m_console.emplace(command).waitFor(std::chrono::seconds(1))) {
            tellOperator("The console did not open. It said: " +
                         report::visibleExcerpt(m_console->output() + m_console->errors(), 300));
        }
    }
    return m_console && m_console->isRunning();
}

} // namespace countersign::setup
