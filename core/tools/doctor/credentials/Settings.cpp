#include "doctor/credentials/Settings.h"

#include <algorithm>
#include <array>

namespace countersign::doctor {
namespace {

// Values overlap, so these bound the time and memory that a text of one endless word takes.
constexpr std::size_t longestValue = 4096;
constexpr std::size_t mostBytesKept = 128UL << 20U;

constexpr std::string_view blanks = " \t";
constexpr std::string_view variableCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";

constexpr auto clientNames = std::to_array<std::string_view>({"psql", "pg_", "pgcli", "createdb", "dropdb"});
constexpr auto psqlFlags = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"-h", "HOST"}, {"-p", "PORT"}, {"-U", "USER"}, {"-d", "DBNAME"}});

bool isNameCharacter(char character)
{
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_' || character == '-' ||
           character == '.' || character == '+';
}

bool skipAny(std::string_view& text, std::string_view characters)
{
    const auto count = std::min(text.find_first_not_of(characters), text.size());
    text.remove_prefix(count);
    return count > 0;
}

std::string valueAt(std::string_view text)
{
    text.remove_prefix(text.starts_with("\\\"") ? 1 : 0);
    if (text.starts_with('"') || text.starts_with('\'')) {
        const std::string_view quoted = text.substr(1, text.find(text.front(), 1) - 1);
        return std::string(quoted.substr(0, quoted.find_last_not_of('\\') + 1));
    }
    const std::string_view bare = text.substr(0, text.find_first_of(" \t\"';"));
    return std::string(bare.substr(0, bare.find_last_not_of(",\\") + 1));
}

/// `rest` follows a name. A flag needs no sign before its value, and nor does `setenv NAME` or fish's `set -x NAME`.
std::optional<std::string> valueAfterName(std::string_view rest, bool needsNoSign)
{
    const bool isQuoted = skipAny(rest, "\\\"'");
    const bool isSpaced = skipAny(rest, blanks);
    if (rest.starts_with('=') || (rest.starts_with(':') && (isQuoted || rest.starts_with(": ")))) {
        rest.remove_prefix(1);
        const bool isRemark = skipAny(rest, blanks) && rest.starts_with('#');
        return isRemark ? std::string() : valueAt(rest);
    }
    if (needsNoSign && (isSpaced || rest.starts_with(','))) {
        skipAny(rest, ", \t");
        return valueAt(rest);
    }
    return std::nullopt;
}

std::string settingName(std::string_view word)
{
    skipAny(word, "-");
    std::string name = inUpperCase(word);
    std::ranges::replace_if(
        name, [](char character) { return character == '-' || character == '.'; }, '_');
    return name;
}

std::string withoutJsonEscapes(std::string_view line)
{
    constexpr std::string_view asciiEscape = "\\u00";
    constexpr std::size_t escapeSize = 6;
    std::string plain;
    while (!line.empty()) {
        const std::string digits(line.starts_with(asciiEscape) ? line.substr(asciiEscape.size(), 2) : "");
        if (digits.size() == 2 && std::ranges::all_of(digits, [](unsigned char c) { return std::isxdigit(c) != 0; })) {
            plain += static_cast<char>(std::stoi(digits, nullptr, 16));
            line.remove_prefix(escapeSize);
        } else {
            line.remove_prefix(line.starts_with("\\/") ? 1 : 0);
            plain += line.front();
            line.remove_prefix(1);
        }
    }
    return plain;
}

class ContentsReader {
public:
    ContentsReader(Grouping grouping, const Environment& environment)
        : m_isGrouped(grouping == Grouping::BracesAndHeadings)
        , m_environment(environment)
    {
    }

    void read(std::string_view line)
    {
        ++m_line;
        skipAny(line, blanks);
        m_isComment = line.starts_with('#') || line.starts_with("//") || line.starts_with(';');
        m_runsPsql = std::ranges::any_of(clientNames, [line](std::string_view name) { return mentions(line, name); });
        m_setsByCommand = mentions(line, "set -") || mentions(line, "setenv ");
        if (m_isGrouped && line.starts_with('[')) {
            m_groups.back() = ++m_lastGroup;
        }
        // A flag's value may stand on the next line, in a list of arguments.
        if (!m_openFlag.empty() && line.starts_with('"')) {
            add(m_openFlag, valueAt(line.substr(0, longestValue)));
        }
        m_openFlag.clear();
        for (std::size_t at = 0; at < line.size() && !m_contents.isCutShort;) {
            const auto size = static_cast<std::size_t>(std::ranges::find_if_not(line.substr(at), isNameCharacter) -
                                                       line.substr(at).begin());
            if (size == 0) {
                followBrace(line[at]);
            } else {
                readWord(line.substr(at, size), line.substr(at + size, longestValue), at == 0 ? ' ' : line[at - 1]);
            }
            at += std::max<std::size_t>(size, 1);
        }
    }

    Contents take()
    {
        for (UrlMention& mention : m_contents.urls) {
            mention.url = expanded(mention.url);
        }
        return std::move(m_contents);
    }

private:
    void followBrace(char character)
    {
        if (m_isGrouped && character == '{') {
            m_groups.push_back(++m_lastGroup);
        } else if (m_isGrouped && character == '}' && m_groups.size() > 1) {
            m_groups.pop_back();
        }
    }

    void readWord(std::string_view word, std::string_view rest, char before)
    {
        if (rest.starts_with("://")) {
            const std::string url = std::string(word).append(rest.substr(0, rest.find_first_of(" \t\"`")));
            // Now, for a variable that is set again further down; `take` resolves those that come later.
            m_contents.urls.push_back({expanded(url), m_line, m_groups.back()});
            account(m_contents.urls.back().url);
            return;
        }
        // These begin a URL's parameter or a reference.
        if (before == '?' || before == '&' || before == '$') {
            return;
        }
        const auto* flag = std::ranges::find(psqlFlags, word.substr(0, 2), [](const auto& pair) { return pair.first; });
        if (m_runsPsql && flag != psqlFlags.end()) {
            add(flag->second, word.size() > 2 ? std::string(word.substr(2)) : valueAfterName(rest, true).value_or(""));
        } else if (word.starts_with("--") && rest == "\",") {
            m_openFlag = word;
        } else if (const auto value = valueAfterName(rest, word.starts_with("--") || m_setsByCommand)) {
            add(word, *value);
        }
    }

    void add(std::string_view word, const std::string& value)
    {
        if (value.empty()) {
            return;
        }
        Setting setting{settingName(word), expanded(value), m_line, m_groups.back(), m_isComment, m_runsPsql};
        if (!m_isComment) {
            m_variables[std::string(word)] = setting.value;
        }
        account(setting.value);
        m_contents.settings.push_back(std::move(setting));
    }

    void account(std::string_view kept)
    {
        m_bytesKept += kept.size() + sizeof(Setting);
        m_contents.isCutShort = m_bytesKept > mostBytesKept;
    }

    /// `reference` is `NAME`, `NAME:-DEFAULT`, or an editor's `env:NAME`.
    [[nodiscard]] std::optional<std::string> resolve(std::string_view reference) const
    {
        constexpr std::string_view editorsPrefix = "env:";
        reference.remove_prefix(reference.starts_with(editorsPrefix) ? editorsPrefix.size() : 0);
        const std::string name(reference.substr(0, reference.find_first_not_of(variableCharacters)));
        for (const Environment* variables : {&m_variables, &m_environment}) {
            if (const auto found = variables->find(name); found != variables->end()) {
                return found->second;
            }
        }
        const auto dash = reference.find('-');
        return dash == std::string_view::npos ? std::nullopt : std::optional(std::string(reference.substr(dash + 1)));
    }

    [[nodiscard]] std::string expanded(std::string_view text) const
    {
        std::string result;
        for (auto sign = text.find('$'); sign != std::string_view::npos && result.size() < longestValue;
             sign = text.find('$')) {
            result += text.substr(0, sign);
            text.remove_prefix(sign);
            const bool isBraced = text.starts_with("${") && mentions(text, "}");
            const auto size =
                isBraced ? text.find('}') + 1 : std::min(text.find_first_not_of(variableCharacters, 1), text.size());
            result += resolve(isBraced ? text.substr(2, size - 3) : text.substr(1, size - 1))
                          .value_or(std::string(text.substr(0, size)));
            text.remove_prefix(size);
        }
        return result.append(text).substr(0, 2 * longestValue);
    }

    bool m_isGrouped;
    const Environment& m_environment;
    Environment m_variables;
    Contents m_contents;
    std::size_t m_bytesKept = 0;
    std::size_t m_line = 0;
    std::size_t m_lastGroup = 0;
    std::vector<std::size_t> m_groups{0};
    std::string m_openFlag;
    bool m_isComment = false;
    bool m_runsPsql = false;
    bool m_setsByCommand = false;
};

} // namespace

Contents readContents(std::string_view text, Grouping grouping, const Environment& environment)
{
    ContentsReader reader(grouping, environment);
    for (const std::string_view line : splitLines(text)) {
        reader.read(withoutJsonEscapes(line));
    }
    return reader.take();
}

bool isRealSecret(std::string_view value)
{
    const auto isBetween = [value](std::string_view open, char close) {
        return value.starts_with(open) && value.ends_with(close);
    };
    const bool isBareReference = value.starts_with('$') && value == inUpperCase(value) &&
                                 value.find_first_not_of(variableCharacters, 1) == std::string_view::npos;
    return value.find_first_not_of('*') != std::string_view::npos && !isBareReference && !isBetween("${", '}') &&
           !isBetween("[", ']') && !isBetween("<", '>');
}

std::vector<std::string_view> splitLines(std::string_view text)
{
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find_first_of("\r\n")));
        text.remove_prefix(lines.back().size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    }
    return lines;
}

std::string inUpperCase(std::string_view text)
{
    std::string upper(text);
    std::ranges::transform(upper, upper.begin(), [](unsigned char byte) { return std::toupper(byte); });
    return upper;
}

bool mentions(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

} // namespace countersign::doctor
