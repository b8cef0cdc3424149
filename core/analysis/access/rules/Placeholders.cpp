#include "access/rules/Placeholders.h"

#include "sql/Quoting.h"
#include "sql/Scanner.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cctype>
#include <functional>
#include <stdexcept>

namespace countersign::access {
namespace {

/// Absent for `:me` itself.
using PlaceholderColumn = std::optional<std::string>;
using Replacement = std::function<std::string(const PlaceholderColumn&)>;

constexpr std::string_view me = ":me";

/// Comments go as well, so that one at the end cannot swallow what follows the condition.
std::string replaceInSql(std::string_view condition, const Replacement& replacement)
{
    const std::vector<sql::Token> tokens = sql::scan(condition);
    const auto adjoins = [&](std::size_t at) {
        return at < tokens.size() && tokens[at].offset == tokens[at - 1].end();
    };
    std::string result;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (at > 0 && !adjoins(at)) {
            const std::string_view gap = condition.substr(0, tokens[at].offset).substr(tokens[at - 1].end());
            result += gap.find_first_not_of(" \t\n") == std::string_view::npos ? gap : " ";
        }
        if (!tokens[at].is(":") || !adjoins(at + 1) || !tokens[at + 1].is("me")) {
            result += tokens[at].text;
            continue;
        }
        ++at;
        const bool namesColumn =
            adjoins(at + 1) && tokens[at + 1].is(".") && adjoins(at + 2) && tokens[at + 2].isName();
        at += namesColumn ? 2U : 0U;
        result += replacement(namesColumn ? PlaceholderColumn(tokens[at].value()) : std::nullopt);
    }
    return result;
}

bool isLetterOrDigit(char character)
{
    const auto byte = static_cast<unsigned char>(character);
    return byte >= 0x80 || std::isalnum(byte) != 0;
}

std::size_t wordLength(std::string_view text)
{
    const auto isOutside = [](char character) { return character != '_' && !isLetterOrDigit(character); };
    return static_cast<std::size_t>(std::ranges::find_if(text, isOutside) - text.begin());
}

struct TextPlaceholder {
    std::size_t length = 0;
    PlaceholderColumn column;
};

std::optional<TextPlaceholder> placeholderAtStartOf(std::string_view text)
{
    if (!text.starts_with(me) || wordLength(text.substr(me.size())) > 0) {
        return std::nullopt;
    }
    const std::string_view rest = text.substr(me.size());
    const std::size_t length = rest.starts_with('.') ? wordLength(rest.substr(1)) : 0;
    if (length == 0) {
        return TextPlaceholder{me.size(), std::nullopt};
    }
    return TextPlaceholder{me.size() + 1 + length, std::string(rest.substr(1, length))};
}

const PersonValue& personValue(const PlaceholderColumn& column, const Persona& persona, const Person& person)
{
    if (!persona.identity) {
        throw std::out_of_range("the persona " + persona.name + " has no identity for :me to stand for");
    }
    const std::string& name = column ? *column : persona.identity->column;
    const auto found = person.find(name);
    if (found == person.end()) {
        throw std::out_of_range(persona.identity->table.text() + " has no column " + name);
    }
    return found->second;
}

std::string textFor(std::string_view text, const Persona& persona, const Person& person)
{
    std::string result;
    for (const TextPart& part : partsOfText(text)) {
        const auto found = part.isPlaceholder ? placeholderAtStartOf(part.text) : std::nullopt;
        result += found ? personValue(found->column, persona, person).text.value_or("") : part.text;
    }
    return result;
}

/// A claim that is one placeholder and no more takes the value's JSON form, as a token's issuer would give it.
nlohmann::json claimFor(const std::string& text, const Persona& persona, const Person& person)
{
    if (const auto found = placeholderAtStartOf(text); found && found->length == text.size()) {
        const PersonValue& value = personValue(found->column, persona, person);
        if (!value.text) {
            return nullptr;
        }
        if (value.type == "json" || value.type == "jsonb") {
            return nlohmann::json::parse(*value.text);
        }
        if (value.type == "boolean" || value.type == "bool") {
            return value.text->starts_with('t');
        }
    }
    return textFor(text, persona, person);
}

void forEachString(nlohmann::json& root, const std::function<void(nlohmann::json&)>& visit)
{
    for (std::vector<nlohmann::json*> pending{&root}; !pending.empty();) {
        nlohmann::json& value = *pending.back();
        pending.pop_back();
        if (value.is_string()) {
            visit(value);
        } else if (value.is_structured()) {
            for (nlohmann::json& child : value) {
                pending.push_back(&child);
            }
        }
    }
}

} // namespace

std::string conditionFor(std::string_view condition, const Persona& persona, const Person& person)
{
    return replaceInSql(condition, [&](const PlaceholderColumn& column) {
        const PersonValue& value = personValue(column, persona, person);
        return "(" + (value.text ? sql::quoteLiteral(*value.text) : "NULL") + "::" + value.type + ")";
    });
}

std::string conditionForAnyone(std::string_view condition)
{
    return replaceInSql(condition, [](const PlaceholderColumn&) { return "(NULL::text)"; });
}

bool mentionsPerson(std::string_view condition)
{
    bool isMentioned = false;
    replaceInSql(condition, [&](const PlaceholderColumn&) {
        isMentioned = true;
        return std::string();
    });
    return isMentioned;
}

std::vector<TextPart> partsOfText(std::string_view text)
{
    std::vector<TextPart> parts;
    for (std::size_t at = 0; at < text.size();) {
        // After a letter it is no placeholder, so that a scope such as `read:me` stays as it is.
        const bool followsWord = at > 0 && isLetterOrDigit(text[at - 1]);
        if (const auto found = followsWord ? std::nullopt : placeholderAtStartOf(text.substr(at))) {
            parts.push_back({std::string(text.substr(at, found->length)), true});
            at += found->length;
            continue;
        }
        if (parts.empty() || parts.back().isPlaceholder) {
            parts.emplace_back();
        }
        parts.back().text += text[at++];
    }
    return parts;
}

std::map<std::string, std::string> settingsFor(const Persona& persona, const Person& person)
{
    std::map<std::string, std::string> settings;
    for (const auto& [name, value] : persona.settings) {
        settings[name] = textFor(value, persona, person);
    }
    if (!persona.claims.empty()) {
        nlohmann::json claims = nlohmann::json::parse(persona.claims);
        forEachString(claims,
                      [&](nlohmann::json& claim) { claim = claimFor(claim.get<std::string>(), persona, person); });
        settings[std::string(claimsSetting)] = claims.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    }
    return settings;
}

} // namespace countersign::access
