#include "access/draft/SessionValues.h"

#include "access/rules/Placeholders.h"
#include "profile/SignIn.h"
#include "sql/Quoting.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace countersign::access::draft {
namespace {

bool isCallOf(sql::Node node, std::string_view schema, std::string_view name)
{
    const std::vector<std::string_view> called = node["funcname"].names();
    return node.is("FuncCall") && called.back() == name &&
           (called.size() == 1 ? schema == "pg_catalog" : called[called.size() - 2] == schema);
}

std::optional<std::string> settingReadBy(sql::Node node)
{
    if (isCallOf(node, profile::signIn().schema, profile::signIn().claimsFunction) && !node["args"]) {
        return std::string(claimsSetting);
    }
    const sql::Node name = withoutCasts(node["args"].at(0));
    if (isCallOf(node, "pg_catalog", "current_setting") && name.is("A_Const")) {
        return sql::lowerCase(name.text());
    }
    return std::nullopt;
}

bool readsClaims(sql::Node expression)
{
    bool isFound = false;
    sql::walk(expression, [&](sql::Node node) {
        isFound = isFound || settingReadBy(node) == claimsSetting;
        // What lies within one claim is not among the claims themselves.
        return !isFound && !(node.is("A_Expr") && node["name"].at(0).text() == "->");
    });
    return isFound;
}

/// In a condition, unlike in a claim, a column's name follows SQL's rules of case.
std::string placeholderInSql(const std::string& placeholder)
{
    const std::size_t dot = placeholder.find('.');
    return dot == std::string::npos ? placeholder : ":me." + sql::quoteIdentifier(placeholder.substr(dot + 1));
}

/// A claim's or a setting's text, as an expression.
std::string textExpression(const std::string& text)
{
    const std::vector<TextPart> parts = partsOfText(text);
    std::string joined;
    for (const TextPart& part : parts) {
        joined += joined.empty() ? "" : " || ";
        joined += (part.isPlaceholder ? placeholderInSql(part.text) : sql::quoteLiteral(part.text)) + "::text";
    }
    return parts.empty() ? "''::text" : parts.size() == 1 ? joined : "(" + joined + ")";
}

// NOLINTNEXTLINE(misc-no-recursion): the TOML parser bounds the depth.
std::string jsonArgument(const nlohmann::json& value)
{
    if (value.is_string()) {
        const auto& text = value.get_ref<const std::string&>();
        const std::vector<TextPart> parts = partsOfText(text);
        return parts.size() == 1 && parts.front().isPlaceholder ? placeholderInSql(parts.front().text)
                                                                : textExpression(text);
    }
    if (!value.is_structured()) {
        return value.dump();
    }
    std::string arguments;
    for (const auto& item : value.items()) {
        arguments += arguments.empty() ? "" : ", ";
        arguments += (value.is_object() ? sql::quoteLiteral(item.key()) + ", " : "") + jsonArgument(item.value());
    }
    return fmt::format("jsonb_build_{}({})", value.is_object() ? "object" : "array", arguments);
}

} // namespace

std::optional<SessionInput> inputReadBy(sql::Node node)
{
    using enum SessionInput::Kind;
    if (const auto setting = settingReadBy(node)) {
        return SessionInput{Setting, *setting};
    }
    for (const auto& [function, claim] : profile::signIn().claimFunctions) {
        if (isCallOf(node, profile::signIn().schema, function) && !node["args"]) {
            return SessionInput{Claim, claim};
        }
    }
    const sql::Node key = withoutCasts(node["rexpr"]);
    if (node.is("A_Expr") && node["name"].at(0).text() == "->>" && key.is("A_Const") && readsClaims(node["lexpr"])) {
        return SessionInput{Claim, std::string(key.text())};
    }
    return std::nullopt;
}

SessionValues::SessionValues(const Persona& persona, Source& source)
    : m_hasClaims(!persona.claims.empty())
{
    const auto claims = m_hasClaims ? nlohmann::json::parse(persona.claims) : nlohmann::json::object();
    m_allClaims = jsonArgument(claims);
    std::set<std::string> values{"NULL::uuid", "NULL::text", ":me"};
    for (const auto& [name, value] : persona.settings) {
        values.insert(m_settings[name] = textExpression(value));
    }
    for (const auto& item : claims.items()) {
        if (item.value().is_string()) {
            const std::string value = m_claims[item.key()] = textExpression(item.value().get<std::string>());
            values.insert(value);
            m_simplifications.emplace_back(fmt::format("({} ->> {}::text)", m_allClaims, sql::quoteLiteral(item.key())),
                                           value);
        }
    }
    m_simplifications.emplace_back(fmt::format("(SELECT {} AS $1)", m_allClaims), m_allClaims);

    const Relation* people = persona.identity ? source.relation(persona.identity->table) : nullptr;
    for (const std::string& column : people != nullptr ? people->columns : std::vector<std::string>()) {
        const std::string me = column == persona.identity->column ? ":me" : placeholderInSql(":me." + column);
        if (values.contains(me) || values.contains(me + "::text")) {
            const std::string type = source.column({people->name, column}).value_or(Column()).type;
            m_simplifications.emplace_back(fmt::format("NULLIF({}::text, ''::text)", me), me + "::text");
            m_simplifications.emplace_back(fmt::format("NULLIF({}::text, '')", me), me + "::text");
            m_simplifications.emplace_back(fmt::format("{}::text::{}", me, type), me);
            m_simplifications.emplace_back(fmt::format("{}::{}", me, type), me);
            values.insert(me);
        }
    }
    m_simplifications.emplace_back("::text::text", "::text");
    for (const std::string& value : values) {
        m_simplifications.emplace_back(fmt::format("({})", value), value);
        m_simplifications.emplace_back(fmt::format("(SELECT {} AS $1)", value), value);
    }
}

std::string SessionValues::claim(const std::string& name) const
{
    const auto found = m_claims.find(name);
    return found == m_claims.end() ? "NULL" : found->second;
}

std::optional<std::string> SessionValues::valueOf(sql::Node call) const
{
    const std::optional<SessionInput> input = inputReadBy(call);
    if (!input) {
        return std::nullopt;
    }
    if (const auto setting = m_settings.find(input->name); isCallOf(call, "pg_catalog", "current_setting")) {
        if (setting != m_settings.end()) {
            return setting->second;
        }
        return input->name == claimsSetting && m_hasClaims ? std::optional(m_allClaims + "::text") : std::nullopt;
    }
    if (!m_hasClaims) {
        return std::nullopt;
    }
    if (input->kind == SessionInput::Kind::Setting) {
        return m_allClaims;
    }
    const std::string value = claim(input->name);
    return input->name == "sub" ? value + "::uuid" : value == "NULL" ? "NULL::text" : value;
}

std::string SessionValues::simplified(std::string condition) const
{
    for (std::string earlier; earlier != condition;) {
        earlier = condition;
        for (const auto& [pattern, replacement] : m_simplifications) {
            condition = withTokensReplaced(condition, pattern, replacement);
        }
    }
    return condition;
}

} // namespace countersign::access::draft
