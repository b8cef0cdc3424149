#include "access/rules/Document.h"
#include "access/rules/RulesFile.h"
#include "os/Files.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::access {
namespace {

using document::Entry;
using document::MistakeError;

/// A persona, a table or a function.
struct Stated {
    std::string section;
    Entry entry;
    /// From 1. The comments and blank lines between them are not its own.
    std::set<std::size_t> lines;

    [[nodiscard]] bool isPersona() const { return section == "personas"; }
    [[nodiscard]] bool isSameAs(const Stated& other) const
    {
        return section == other.section &&
               (isPersona() ? entry.key == other.entry.key : document::nameOf(entry) == document::nameOf(other.entry));
    }
    [[nodiscard]] const toml::table& table() const { return *entry.value->as_table(); }
};

std::set<std::size_t> linesTakenBy(const Entry& whole)
{
    std::set<std::size_t> lines;
    for (std::vector<Entry> pending{whole}; !pending.empty();) {
        const Entry entry = std::move(pending.back());
        pending.pop_back();
        lines.insert(entry.line);
        if (const toml::table* table = entry.value->as_table(); table != nullptr && !table->is_inline()) {
            std::ranges::move(document::entriesOf(*table), std::back_inserter(pending));
            continue;
        }
        for (std::size_t line = entry.line; line <= entry.value->source().end.line; ++line) {
            lines.insert(line);
        }
    }
    return lines;
}

std::vector<Stated> statedIn(const toml::table& root)
{
    std::vector<Stated> stated;
    for (const Entry& section : document::entriesOf(root)) {
        for (const Entry& entry : section.entries("a section")) {
            stated.push_back({section.key, entry, linesTakenBy(entry)});
        }
    }
    return stated;
}

/// Each with its line end.
std::vector<std::string> linesWithEnds(std::string_view text)
{
    std::vector<std::string> lines;
    while (!text.empty()) {
        lines.emplace_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

/// The lines of `wanted`, with the comments that lead up to each.
std::string passageOf(const Stated& wanted, const std::vector<Stated>& all, const std::vector<std::string>& lines,
                      std::string_view lineEnd)
{
    std::string passage;
    std::string pending;
    for (std::size_t number = 1; number <= lines.size(); ++number) {
        const std::string& line = lines[number - 1];
        const std::string content = line.substr(0, line.find_last_not_of("\r\n") + 1);
        if (!content.empty() || !pending.empty() || !passage.empty()) {
            pending += content + std::string(lineEnd);
        }
        if (std::ranges::any_of(all, [&](const Stated& stated) { return stated.lines.contains(number); })) {
            passage += wanted.lines.contains(number) ? pending : "";
            pending.clear();
        }
    }
    return passage;
}

/// Edits the operator's text by lines, and keeps beside it the document that the text should come to mean.
class RulesEditor {
public:
    explicit RulesEditor(std::string_view text)
        : m_mark(text.substr(0, text.size() - os::withoutByteOrderMark(text).size()))
        , m_lines(linesWithEnds(os::withoutByteOrderMark(text)))
        , m_lineEnd(!m_lines.empty() && m_lines.front().ends_with("\r\n") ? "\r\n" : "\n")
        , m_meaning(document::parse(text))
    {
    }

    [[nodiscard]] std::string_view lineEnd() const { return m_lineEnd; }

    void append(const Stated& added, const std::string& passage)
    {
        if (!m_lines.empty() && !m_lines.back().ends_with('\n')) {
            m_lines.emplace_back(m_lineEnd);
        }
        m_lines.push_back(m_lines.empty() ? passage : std::string(m_lineEnd) + passage);
        sectionOf(added).insert(added.entry.key, added.table());
    }

    void replace(const Stated& old, const Stated& added, const std::string& passage)
    {
        const bool hadHeader = m_lines.at(old.entry.line - 1).starts_with('[');
        for (const std::size_t line : old.lines) {
            m_lines.at(line - 1).clear();
        }
        sectionOf(old).erase(old.entry.key);
        if (hadHeader) {
            m_lines.at(old.entry.line - 1) = passage;
            sectionOf(added).insert(added.entry.key, added.table());
        } else {
            append(added, passage);
        }
    }

    /// TOML has layouts in which moving lines changes what they mean. Those are refused, never saved.
    [[nodiscard]] std::string text() const
    {
        std::string result = m_mark;
        for (const std::string& line : m_lines) {
            result += line;
        }
        if (std::holds_alternative<Mistake>(parseRules(result)) || document::parse(result) != m_meaning) {
            throw MistakeError(1, R"(the rules cannot be joined; give each a section such as [tables."schema.name"])");
        }
        return result;
    }

private:
    toml::table& sectionOf(const Stated& stated)
    {
        return *m_meaning.insert(stated.section, toml::table()).first->second.as_table();
    }

    std::string m_mark;
    std::vector<std::string> m_lines;
    std::string_view m_lineEnd;
    toml::table m_meaning;
};

std::string joinRules(std::string_view text, std::string_view addition)
{
    const toml::table present = document::parse(text);
    const std::vector<Persona> personas = document::read(present).personas;
    const toml::table added = document::parse(addition);
    document::read(added, personas);

    const std::vector<Stated> existing = statedIn(present);
    const std::vector<Stated> additions = statedIn(added);
    if (additions.empty()) {
        throw MistakeError(1, "there is no rule to add");
    }
    const std::vector<std::string> lines = linesWithEnds(os::withoutByteOrderMark(addition));
    RulesEditor editor(text);
    for (const Stated& stated : additions) {
        const std::string passage = passageOf(stated, additions, lines, editor.lineEnd());
        const auto old = std::ranges::find_if(existing, [&](const Stated& other) { return other.isSameAs(stated); });
        if (old == existing.end()) {
            editor.append(stated, passage);
        } else if (old->table()["unconfirmed"].value_or(false)) {
            editor.replace(*old, stated, passage);
        } else if (!stated.isPersona() || old->table() != stated.table()) {
            stated.entry.reject(
                fmt::format("`{}` is already stated on line {} of the rules", stated.entry.key, old->entry.line));
        }
    }
    return editor.text();
}

} // namespace

std::variant<std::string, Mistake> withRulesAdded(std::string_view text, std::string_view addition)
{
    try {
        return joinRules(text, addition);
    } catch (const MistakeError& error) {
        return error.mistake();
    }
}

} // namespace countersign::access
