#include "access/rules/Document.h"

#include "os/Files.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::access::document {

void Entry::expect(std::string_view form) const
{
    reject(fmt::format("`{}` must be {}", key, form));
}

void Entry::rejectKey(std::string_view known) const
{
    reject(fmt::format("unknown key `{}`; {}", key, known));
}

std::vector<Entry> Entry::entries(std::string_view form) const
{
    if (!value->is_table()) {
        expect(form);
    }
    return entriesOf(*value->as_table());
}

std::string Entry::text() const
{
    std::string result = value->value_exact<std::string>().value_or("");
    if (result.empty() || result.find('\0') != std::string::npos) {
        expect("a name in quotes");
    }
    return result;
}

bool Entry::flag() const
{
    if (!value->is_boolean()) {
        expect("true or false");
    }
    return value->as_boolean()->get();
}

std::vector<Entry> Entry::names() const
{
    constexpr std::string_view form = R"(a list of names in quotes, such as ["a", "b"])";
    if (!value->is_array()) {
        expect(form);
    }
    std::vector<Entry> items;
    for (const toml::node& item : *value->as_array()) {
        const Entry named{key, &item, item.source().begin.line};
        if (!item.is_string()) {
            named.expect(form);
        }
        items.push_back({named.text(), &item, named.line});
    }
    return items;
}

toml::table parse(std::string_view text)
{
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw MistakeError(1, "the file is UTF-16; save it as UTF-8");
    }
    try {
        return toml::parse(os::withoutByteOrderMark(text));
    } catch (const toml::parse_error& error) {
        throw MistakeError(std::max<std::size_t>(error.source().begin.line, 1), std::string(error.description()));
    }
}

std::vector<Entry> entriesOf(const toml::table& table)
{
    std::vector<Entry> entries;
    for (const auto& [key, value] : table) {
        entries.push_back({std::string(key.str()), &value, key.source().begin.line});
    }
    std::ranges::stable_sort(entries, {}, &Entry::line);
    return entries;
}

std::vector<std::string> partsOfName(std::string_view name)
{
    std::vector<std::string> parts(1);
    bool isQuoted = false;
    for (std::size_t at = 0; at < name.size(); ++at) {
        if (isQuoted && name.substr(at).starts_with(R"("")")) {
            parts.back() += name[at++];
        } else if (name[at] == '"') {
            isQuoted = !isQuoted;
        } else if (name[at] == '.' && !isQuoted) {
            parts.emplace_back();
        } else {
            parts.back() += name[at];
        }
    }
    const bool isBroken = isQuoted || name.find('\0') != std::string_view::npos ||
                          std::ranges::any_of(parts, [](const std::string& part) { return part.empty(); });
    return isBroken ? std::vector<std::string>() : parts;
}

Name nameOf(const Entry& entry)
{
    const std::vector<std::string> parts = partsOfName(entry.key);
    if (parts.size() == 1) {
        entry.reject(fmt::format(R"(`{}` has no schema; write the whole name in quotes, as "schema.name")", entry.key));
    }
    if (parts.size() != 2) {
        entry.reject(fmt::format(R"(`{}` is not of the form "schema.name")", entry.key));
    }
    return {parts[0], parts[1]};
}

} // namespace countersign::access::document
