#pragma once

#include "config/Config.h"

#include <toml++/toml.h>

namespace countersign::config {

/// One table of the file, read by type. Its errors name keys and lines but never a value, since a password may have
/// been pasted anywhere.
class Section {
public:
    /// The table must outlive it and the sections within it.
    Section(const toml::table& table, std::filesystem::path file, std::string name = {});

    /// Fails at the first key in the file that is not one of these.
    void allowOnly(std::initializer_list<std::string_view> keys) const;

    [[nodiscard]] std::optional<std::string> text(std::string_view key) const;
    [[nodiscard]] std::optional<std::vector<std::string>> texts(std::string_view key) const;
    [[nodiscard]] std::optional<bool> flag(std::string_view key) const;
    /// From 1 to `most`.
    [[nodiscard]] std::optional<std::size_t> count(std::string_view key, std::size_t most) const;
    [[nodiscard]] std::optional<std::chrono::milliseconds> duration(std::string_view key) const;
    /// Absolute; a relative one starts at the file's folder.
    [[nodiscard]] std::optional<std::filesystem::path> path(std::string_view key) const;
    /// The text of the file that the key names.
    [[nodiscard]] std::optional<std::string> fileText(std::string_view key) const;
    /// The path of a file of certificates in PEM format.
    [[nodiscard]] std::optional<std::filesystem::path> certificates(std::string_view key) const;
    /// From `url`, or from the file that `url_file` names. Exactly one must be given.
    [[nodiscard]] std::string secretUrl() const;
    [[nodiscard]] std::optional<Section> section(std::string_view key) const;
    /// The tables `[key.NAME]`, by name.
    [[nodiscard]] std::map<std::string, Section> sections(std::string_view key) const;

    /// Throws "FILE, line N: `KEY` COMPLAINT". For a missing key, the line is the table's.
    [[noreturn]] void fail(std::string_view key, std::string_view complaint) const;

private:
    [[nodiscard]] std::string qualified(std::string_view key) const;

    const toml::table* m_table;
    std::filesystem::path m_file;
    std::string m_name;
};

/// Throws ConfigError for text that is not TOML.
toml::table parseToml(std::string_view text, const std::filesystem::path& file);

} // namespace countersign::config
