#pragma once

#include "config/Config.h"
#include "control/SocketPath.h"
#include "os/FileDescriptor.h"

namespace countersign::setup {

/// The value of `--config` unless it is empty, else COUNTERSIGN_CONFIG, else countersign/gate.toml in the user's
/// configuration folder. Always absolute.
std::filesystem::path newConfigPath(const std::filesystem::path& option = {});

/// The same for a gate that exists. It is the installed one if none is named and the user has none of their own.
std::filesystem::path configPath(const std::filesystem::path& option = {},
                                 const std::filesystem::path& installed = control::installedConfigFile);

/// A TOML string that reads back as `text`.
std::string tomlString(std::string_view text);

/// Throws Error unless the name of this agent or target needs no quoting in TOML, a URL or a shell.
void requirePlainName(std::string_view kind, std::string_view name);

/// What the gate would make of `text` if `file` held it. Throws config::ConfigError.
config::Config loadDraft(const std::filesystem::path& file, std::string_view text);

/// Keeps the file's mode and owner.
void replaceContent(const std::filesystem::path& file, std::string_view text);

/// Makes commands that edit one gate's files take turns, so that none undoes another's change.
class EditLock {
public:
    explicit EditLock(const std::filesystem::path& configFile);

private:
    os::FileDescriptor m_folder;
};

/// With their line breaks, so that joining them gives back the text.
std::vector<std::string_view> linesOf(std::string_view text);

std::string_view trimmed(std::string_view text);

/// The text with `lines` after it, starting on a line of their own.
std::string appended(std::string text, std::string_view lines);

} // namespace countersign::setup
