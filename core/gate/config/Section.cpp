#include "config/Section.h"

#include "config/Duration.h"
#include "os/Files.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::config {

namespace {

[[noreturn]] void failAt(const std::filesystem::path& file, const toml::source_region& place, std::string_view cause)
{
    throw ConfigError(fmt::format("{}, line {}: {}", file.string(), place.begin.line, cause));
}

/// The parser quotes the text that it stumbled on, which may be part of a password.
std::string_view withoutQuotedInput(std::string_view description)
{
    if (const auto saw = description.find(", saw"); saw != std::string_view::npos) {
        return description.substr(0, saw);
    }
    if (description.find("cannot redefine") != std::string_view::npos) {
        return description;
    }
    const auto unquoted = description.substr(0, description.find('\''));
    return unquoted.substr(0, unquoted.find_last_not_of(": ") + 1);
}

} // namespace

toml::table parseToml(std::string_view text, const std::filesystem::path& file)
{
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw ConfigError(fmt::format("{} is in UTF-16; save it as UTF-8", file.string()));
    }
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        failAt(file, error.source(), fmt::format("not valid TOML ({})", withoutQuotedInput(error.description())));
    }
}

Section::Section(const toml::table& table, std::filesystem::path file, std::string name)
    : m_table(&table)
    , m_file(std::move(file))
    , m_name(std::move(name))
{
}

void Section::allowOnly(std::initializer_list<std::string_view> keys) const
{
    const toml::key* first = nullptr;
    for (const auto& [key, value] : *m_table) {
        const bool isKnown = std::ranges::find(keys, key.str()) != keys.end();
        if (!isKnown && (!first || key.source().begin < first->source().begin)) {
            first = &key;
        }
    }
    if (first) {
        failAt(m_file, first->source(),
               fmt::format("unknown key `{}`; the keys here are {}", qualified(first->str()), fmt::join(keys, ", ")));
    }
}

std::optional<std::string> Section::text(std::string_view key) const
{
    if (!m_table->contains(key)) {
        return std::nullopt;
    }
    auto value = m_table->get(key)->value_exact<std::string>();
    if (!value) {
        fail(key, "must be text in quotes");
    }
    if (value->empty() || value->find('\0') != std::string::npos) {
        fail(key, "must not be empty or hold a NUL character");
    }
    return value;
}

std::optional<std::vector<std::string>> Section::texts(std::string_view key) const
{
    if (!m_table->contains(key)) {
        return std::nullopt;
    }
    const auto* array = m_table->get(key)->as_array();
    if (!array || !(array->empty() || array->is_homogeneous(toml::node_type::string))) {
        fail(key, R"(must be a list of names in quotes, such as ["one", "two"])");
    }
    std::vector<std::string> values;
    for (const auto& element : *array) {
        values.push_back(element.as_string()->get());
    }
    return values;
}

std::optional<bool> Section::flag(std::string_view key) const
{
    if (!m_table->contains(key)) {
        return std::nullopt;
    }
    const auto value = m_table->get(key)->value_exact<bool>();
    if (!value) {
        fail(key, "must be true or false, without quotes");
    }
    return value;
}

std::optional<std::size_t> Section::count(std::string_view key, std::size_t most) const
{
    if (!m_table->contains(key)) {
        return std::nullopt;
    }
    const auto value = m_table->get(key)->value_exact<std::int64_t>();
    if (!value || *value < 1 || std::cmp_greater(*value, most)) {
        fail(key, fmt::format("must be a whole number from 1 to {}, without quotes", most));
    }
    return static_cast<std::size_t>(*value);
}

std::optional<std::chrono::milliseconds> Section::duration(std::string_view key) const
{
    if (!m_table->contains(key)) {
        return std::nullopt;
    }
    const auto value = parseDuration(m_table->get(key)->value_exact<std::string>().value_or(""));
    if (!value) {
        fail(key, R"(must be a duration such as "500ms", "2s", "15m", "24h" or "7d", above zero and within ten years)");
    }
    return value;
}

std::optional<std::filesystem::path> Section::path(std::string_view key) const
{
    const auto value = text(key);
    if (!value) {
        return std::nullopt;
    }
    if (value->starts_with("~/")) {
        fail(key, "starts with ~, which only a shell understands; write the path in full");
    }
    return (m_file.parent_path() / *value).lexically_normal();
}

std::optional<std::string> Section::fileText(std::string_view key) const
{
    const auto file = path(key);
    try {
        return file ? std::optional(os::readTextFile(*file)) : std::nullopt;
    } catch (const std::system_error& error) {
        fail(key, fmt::format("names a file that cannot be read: {}", error.code().message()));
    }
}

std::optional<std::filesystem::path> Section::certificates(std::string_view key) const
{
    if (const auto pem = fileText(key); pem && pem->find("-----BEGIN") == std::string::npos) {
        fail(key, "must name a file of certificates in PEM format");
    }
    return path(key);
}

std::string Section::secretUrl() const
{
    if (const auto written = text("url")) {
        if (path("url_file")) {
            fail("url_file", "and `url` are both given; keep one");
        }
        return *written;
    }
    auto url = fileText("url_file");
    if (!url) {
        fail("url", "or `url_file` is required");
    }
    constexpr std::string_view space = " \t\r\n";
    url->erase(0, url->find_first_not_of(space));
    url->erase(url->find_last_not_of(space) + 1);
    return *url;
}

std::optional<Section> Section::section(std::string_view key) const
{
    if (!m_table->contains(key)) {
        return std::nullopt;
    }
    const auto* table = m_table->get(key)->as_table();
    if (!table) {
        fail(key, "must be a table, with a heading in single square brackets");
    }
    return Section(*table, m_file, qualified(key));
}

std::map<std::string, Section> Section::sections(std::string_view key) const
{
    std::map<std::string, Section> named;
    if (const auto group = section(key)) {
        for (const auto& [name, value] : *group->m_table) {
            if (!value.is_table()) {
                group->fail(name.str(), fmt::format("belongs in a table headed [{}.NAME]", key));
            }
            named.emplace(name.str(), *group->section(name.str()));
        }
    }
    return named;
}

void Section::fail(std::string_view key, std::string_view complaint) const
{
    const toml::node* node = m_table->get(key);
    failAt(m_file, (node ? node : m_table)->source(), fmt::format("`{}` {}", qualified(key), complaint));
}

std::string Section::qualified(std::string_view key) const
{
    return m_name.empty() ? std::string(key) : fmt::format("{}.{}", m_name, key);
}

} // namespace countersign::config
