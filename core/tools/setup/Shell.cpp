#include "setup/Shell.h"

#include "os/Process.h"
#include "report/Visible.h"

#include <algorithm>

namespace countersign::setup {

std::string shellQuoted(std::string_view word)
{
    const auto isPlain = [](unsigned char byte) {
        return std::isalnum(byte) != 0 || std::string_view("/._-").find(static_cast<char>(byte)) != std::string::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain)) {
        return std::string(word);
    }
    std::string quoted = "'";
    for (const char character : word) {
        quoted += character == '\'' ? "'\\''" : std::string(1, character);
    }
    return quoted + '\'';
}

std::string shellWord(std::string_view word)
{
    return report::visible(shellQuoted(word));
}

std::string invocationOf(const std::string& name)
{
    const auto beside = os::thisProgram().parent_path() / name;
    std::error_code ignored;
    const bool isOnPath = std::filesystem::equivalent(os::findProgram(name).value_or(""), beside, ignored);
    return isOnPath ? name : shellWord(beside.native());
}

} // namespace countersign::setup
