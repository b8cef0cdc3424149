#include "operate/Passphrase.h"

#include "operate/Error.h"
#include "signing/SealedKey.h"

#include <array>
#include <csignal>
#include <iostream>

#include <termios.h>
#include <unistd.h>

namespace countersign::operate {
namespace {

constexpr std::array interruptions{SIGINT, SIGQUIT, SIGTERM};

/// Turns the terminal's echo off. Meanwhile Ctrl-C only interrupts the read, so that the echo always comes back.
class HiddenTyping {
public:
    HiddenTyping()
    {
        ::tcgetattr(STDIN_FILENO, &m_terminal);
        struct sigaction interrupt = {};
        interrupt.sa_handler = [](int) {};
        for (std::size_t index = 0; index < interruptions.size(); ++index) {
            ::sigaction(interruptions[index], &interrupt, &m_actions[index]);
        }
        termios hidden = m_terminal;
        hidden.c_lflag &= ~static_cast<tcflag_t>(ECHO);
        ::tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
    }
    HiddenTyping(const HiddenTyping&) = delete;
    HiddenTyping& operator=(const HiddenTyping&) = delete;

    ~HiddenTyping()
    {
        ::tcsetattr(STDIN_FILENO, TCSANOW, &m_terminal);
        for (std::size_t index = 0; index < interruptions.size(); ++index) {
            ::sigaction(interruptions[index], &m_actions[index], nullptr);
        }
        std::cerr << '\n';
    }

private:
    termios m_terminal{};
    std::array<struct sigaction, interruptions.size()> m_actions{};
};

bool isTyped()
{
    return ::isatty(STDIN_FILENO) != 0;
}

/// Unbuffered, so that no copy stays behind in a stream.
std::string readSecretLine()
{
    std::string line;
    char character = 0;
    ssize_t size = 0;
    while ((size = ::read(STDIN_FILENO, &character, 1)) == 1 && character != '\n') {
        line += character;
    }
    if (line.ends_with('\r')) {
        line.pop_back();
    }
    if (size < 0 || line.empty()) {
        throw Error("no passphrase was given");
    }
    return line;
}

} // namespace

std::string readPassphrase(std::string_view prompt)
{
    if (!isTyped()) {
        return readSecretLine();
    }
    const HiddenTyping hidden;
    std::cerr << prompt << std::flush;
    return readSecretLine();
}

std::string readNewPassphrase()
{
    std::string passphrase = readPassphrase("Choose a passphrase for your key: ");
    if (const auto weakness = signing::passphraseWeakness(passphrase)) {
        throw Error(*weakness);
    }
    if (isTyped() && readPassphrase("Type it again: ") != passphrase) {
        throw Error("the passphrases differ, so no key was made");
    }
    return passphrase;
}

} // namespace countersign::operate
