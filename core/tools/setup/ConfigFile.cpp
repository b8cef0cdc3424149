#include "setup/ConfigFile.h"

#include "os/Files.h"
#include "os/Random.h"
#include "setup/Error.h"

#include <fmt/core.h>

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>

namespace countersign::setup {
namespace {

std::optional<std::filesystem::path> namedConfig(const std::filesystem::path& option)
{
    const char* const variable = std::getenv("COUNTERSIGN_CONFIG");
    const std::filesystem::path named = option.empty() && variable != nullptr ? variable : option;
    return named.empty() ? std::nullopt : std::optional(std::filesystem::absolute(named).lexically_normal());
}

/// Its folder is closed to most users, who cannot tell.
bool mayExist(const std::filesystem::path& installed)
{
    std::error_code error;
    return std::filesystem::exists(installed, error) || error == std::errc::permission_denied;
}

} // namespace

std::filesystem::path newConfigPath(const std::filesystem::path& option)
{
    if (auto named = namedConfig(option)) {
        return std::move(*named);
    }
    if (auto own = control::usersConfigFile()) {
        return std::move(*own);
    }
    throw Error("HOME is not set, so say where gate.toml is with --config");
}

std::filesystem::path configPath(const std::filesystem::path& option, const std::filesystem::path& installed)
{
    std::error_code ignored;
    const bool hasOwn = std::filesystem::exists(control::usersConfigFile().value_or(""), ignored);
    return !namedConfig(option) && !hasOwn && mayExist(installed) ? installed : newConfigPath(option);
}

std::string tomlString(std::string_view text)
{
    std::string quoted = "\"";
    for (const char character : text) {
        const auto byte = static_cast<unsigned char>(character);
        const bool isPlain = byte >= ' ' && byte != 0x7F && byte != '"' && byte != '\\';
        quoted += isPlain ? std::string(1, character) : fmt::format("\\u{:04X}", byte);
    }
    return quoted + '"';
}

void requirePlainName(std::string_view kind, std::string_view name)
{
    constexpr std::size_t longest = 63;
    const auto isPlain = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte == '-'; };
    if (name.empty() || name.size() > longest || name.starts_with('-') || !std::ranges::all_of(name, isPlain)) {
        throw Error(fmt::format("`{}` will not do as the {}'s name: use 1 to {} ASCII letters, digits, hyphens or "
                                "underscores, with no hyphen first",
                                name, kind, longest));
    }
}

config::Config loadDraft(const std::filesystem::path& file, std::string_view text)
{
    // Beside the file, since relative paths start there.
    const std::string draft = file.string() + ".draft-" + os::randomHex(4);
    os::createFile(draft, text);
    try {
        auto config = config::load(draft);
        std::filesystem::remove(draft);
        return config;
    } catch (const config::ConfigError& error) {
        std::filesystem::remove(draft);
        std::string message = error.what();
        if (const auto position = message.find(draft); position != std::string::npos) {
            message.replace(position, draft.size(), file.string());
        }
        throw config::ConfigError("nothing was written, since the result would be invalid: " + message);
    }
}

void replaceContent(const std::filesystem::path& file, std::string_view text)
{
    os::writeFile(file, text,
                  std::filesystem::exists(file) ? std::filesystem::status(file).permissions() : os::publicFile);
}

EditLock::EditLock(const std::filesystem::path& configFile)
    : m_folder(::open(configFile.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC))
{
    if (!m_folder || ::flock(m_folder.get(), LOCK_EX) != 0) {
        os::throwSystemError("cannot edit " + configFile.string());
    }
}

std::vector<std::string_view> linesOf(std::string_view text)
{
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view space = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
    return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string appended(std::string text, std::string_view lines)
{
    if (!text.empty() && !text.ends_with('\n')) {
        text += '\n';
    }
    text += lines;
    return text;
}

} // namespace countersign::setup
