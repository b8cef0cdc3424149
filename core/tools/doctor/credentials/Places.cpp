#include "doctor/credentials/Places.h"

#include <span>

#include <unistd.h>

namespace countersign::doctor {
namespace {

using Names = std::span<const char* const>;

constexpr std::array shellFilesAtHome{
    ".profile",      ".bash_profile", ".bash_login", ".bashrc", ".bash_aliases",
    ".bash_history", ".history",      ".kshrc",      ".cshrc",  ".tcshrc",
    ".psqlrc",       ".psql_history", ".env",        ".envrc",  ".supabase/access-token"};
constexpr std::array zshFiles{".zshenv", ".zprofile", ".zshrc", ".zlogin", ".zsh_history", ".zhistory", ".histfile"};
constexpr std::array shellFilesInConfig{"fish/config.fish", "fish/fish_variables"};

/// Each tool keeps these at home and in a project alike.
constexpr std::array agentFiles{".mcp.json",
                                "mcp.json",
                                ".claude/settings.json",
                                ".claude/settings.local.json",
                                ".cursor/mcp.json",
                                ".github/mcp.json",
                                ".vscode/mcp.json",
                                ".vscode/settings.json",
                                ".codex/config.toml",
                                ".gemini/settings.json",
                                ".gemini/.env",
                                ".zed/settings.json",
                                ".roo/mcp.json",
                                ".kiro/settings/mcp.json",
                                "opencode.json",
                                "opencode.jsonc"};
constexpr std::array agentFilesAtHome{".claude.json", ".codeium/windsurf/mcp_config.json",
                                      ".gemini/antigravity/mcp_config.json",
                                      ".cline/data/settings/cline_mcp_settings.json", ".pg_service.conf"};
constexpr std::array agentFilesInConfig{"Claude/claude_desktop_config.json", "zed/settings.json",
                                        "opencode/opencode.json", "opencode/opencode.jsonc"};
constexpr std::array claudeFiles{".claude.json", "settings.json", ".credentials.json"};
constexpr std::array editors{"Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"};
constexpr std::array editorFiles{"mcp.json", "settings.json",
                                 "globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
                                 "globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json"};

class PlaceList {
public:
    void add(const std::filesystem::path& file, Place::Format format)
    {
        if (!file.empty()) {
            m_places.push_back({file, format});
        }
    }

    void add(const std::filesystem::path& folder, Names names, Place::Format format)
    {
        for (const char* name : names) {
            add(folder / name, format);
        }
    }

    void addAllIn(const std::filesystem::path& folder, std::string_view ending)
    {
        std::error_code error;
        for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
            if (entry->path().native().ends_with(ending)) {
                add(entry->path(), Place::Format::Lines);
            }
        }
    }

    std::vector<Place> take() { return std::move(m_places); }

private:
    std::vector<Place> m_places;
};

void addUsersPlaces(PlaceList& places, const Surroundings& surroundings)
{
    using enum Place::Format;
    const std::filesystem::path& home = surroundings.home;
    const auto config = surroundings.pathIn("XDG_CONFIG_HOME", home / ".config");
    places.add(home / ".pgpass", PasswordFile);
    places.add(home, shellFilesAtHome, Lines);
    places.add(home, zshFiles, Lines);
    places.add(surroundings.pathIn("ZDOTDIR", home), zshFiles, Lines);
    places.add(config, shellFilesInConfig, Lines);
    places.addAllIn(config / "fish/conf.d", ".fish");
    places.addAllIn(config / "environment.d", ".conf");
    places.add(surroundings.pathIn("XDG_DATA_HOME", home / ".local/share") / "fish/fish_history", Lines);
    // A gate that was once set up for this user leaves its URLs behind.
    places.addAllIn(config / "countersign", ".url");
    places.add(config / "countersign/gate.toml", Structured);

    places.add(home, agentFiles, Structured);
    places.add(home, agentFilesAtHome, Structured);
    places.add(config, agentFilesInConfig, Structured);
    places.add(surroundings.pathIn("CLAUDE_CONFIG_DIR", home / ".claude"), claudeFiles, Structured);
    places.add(surroundings.pathIn("CODEX_HOME", home / ".codex") / "config.toml", Structured);
    places.add(surroundings.pathIn("COPILOT_HOME", home / ".copilot") / "mcp-config.json", Structured);
    places.add(home / ".vscode-server/data/User", editorFiles, Structured);
    for (const char* editor : editors) {
        places.add(config / editor / "User", editorFiles, Structured);
    }
}

} // namespace

std::vector<Place> placesIn(const Surroundings& surroundings, const FolderSearch& search)
{
    using enum Place::Format;
    PlaceList places;
    places.add(surroundings.variable("PGPASSFILE"), PasswordFile);
    places.add(surroundings.variable("PGSERVICEFILE"), Structured);
    if (const std::filesystem::path folder = surroundings.variable("PGSYSCONFDIR"); !folder.empty()) {
        places.add(folder / "pg_service.conf", Structured);
    }
    for (const char* variable : {"HISTFILE", "PSQL_HISTORY", "BASH_ENV"}) {
        places.add(surroundings.variable(variable), Lines);
    }
    for (const auto& file : search.environmentFiles) {
        places.add(file, Lines);
    }
    for (const auto& folder : search.folders) {
        // The search has reported a folder that cannot be entered.
        if (::access(folder.c_str(), X_OK) == 0) {
            places.add(folder, agentFiles, Structured);
            places.add(folder / ".pgpass", PasswordFile);
            places.add(folder / ".pg_service.conf", Structured);
        }
    }
    if (!surroundings.home.empty()) {
        addUsersPlaces(places, surroundings);
    }
    return places.take();
}

} // namespace countersign::doctor
