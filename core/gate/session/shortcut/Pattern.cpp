#include "session/shortcut/Pattern.h"

#include "session/Values.h"
#include "sql/Scanner.h"

#include <algorithm>
#include <charconv>
#include <limits>

namespace countersign::session {
namespace {

/// No text of the protocol can hold this byte.
constexpr char keyMark = '\0';

enum class ConstantType : char { Integer = 'i', BigInteger = 'b', Numeric = 'n', Text = 't' };

postgres::Oid oidOf(ConstantType type)
{
    switch (type) {
    case ConstantType::Integer:
        return oid::int4;
    case ConstantType::BigInteger:
        return oid::int8;
    case ConstantType::Numeric:
        return oid::numeric;
    case ConstantType::Text:
        break;
    }
    return 0;
}

/// Beside any other character, versions of the server differ in where a constant ends, as in `0x1F` and `1_000`.
bool setsConstantApart(char neighbour)
{
    return std::string_view(" \n,()=<>;:[]+-*/%|\t\r").find(neighbour) != std::string_view::npos;
}

std::optional<ConstantType> typeOfNumber(std::string_view digits)
{
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (end != digits.data() + digits.size()) {
        const bool isDecimal = digits.find_first_not_of("0123456789.") == std::string_view::npos;
        return isDecimal ? std::optional(ConstantType::Numeric) : std::nullopt;
    }
    constexpr std::int64_t greatestInteger = std::numeric_limits<std::int32_t>::max();
    // The number after the greatest is an integer too if a minus comes before it.
    if (error != std::errc() || value == greatestInteger + 1) {
        return std::nullopt;
    }
    return value <= greatestInteger ? ConstantType::Integer : ConstantType::BigInteger;
}

/// Closed, in one piece, and read alike whatever standard_conforming_strings says.
bool isPlainString(std::string_view token)
{
    if (token.size() < 2 || token.front() != '\'' || token.back() != '\'') {
        return false;
    }
    const auto content = token.substr(1, token.size() - 2);
    for (std::size_t at = 0; at < content.size(); ++at) {
        if (content[at] == '\\' || (content[at] == '\'' && (++at == content.size() || content[at] != '\''))) {
            return false;
        }
    }
    return true;
}

std::optional<ConstantType> typeOfPlainConstant(const sql::Token& token, std::string_view text)
{
    const bool isNumber = token.kind == sql::Token::Kind::Number;
    if ((!isNumber && token.kind != sql::Token::Kind::String) || token.offset == 0 ||
        !setsConstantApart(text[token.offset - 1]) ||
        (token.end() < text.size() && !setsConstantApart(text[token.end()]))) {
        return std::nullopt;
    }
    if (isNumber) {
        return typeOfNumber(token.text);
    }
    return isPlainString(token.text) ? std::optional(ConstantType::Text) : std::nullopt;
}

} // namespace

void Pattern::assign(std::string_view sql, std::span<const postgres::Oid> parameterTypes, Constants constants)
{
    m_key.clear();
    std::size_t copied = 0;
    if (constants == Constants::LeftOut && parameterTypes.empty() && sql.find('$') == std::string_view::npos) {
        sql::Scanner scanner(sql);
        while (const auto token = scanner.next()) {
            if (const auto type = typeOfPlainConstant(*token, sql)) {
                m_key += sql.substr(copied, token->offset - copied);
                m_key += keyMark;
                m_key += static_cast<char>(*type);
                copied = token->end();
            }
        }
    }
    m_leavesOutConstants = copied > 0;
    m_key += sql.substr(copied);
    m_textSize = m_key.size();
    m_declaredTypes.assign(parameterTypes.begin(), parameterTypes.end());
    if (!parameterTypes.empty()) {
        m_key.append(2, keyMark)
            .append(reinterpret_cast<const char*>(parameterTypes.data()), parameterTypes.size_bytes());
    }
}

Pattern::General Pattern::general() const
{
    General result{{.parameterTypes = m_declaredTypes}};
    auto& [sql, types] = result.source;
    for (std::size_t at = 0; at < m_textSize; ++at) {
        if (m_key[at] == keyMark) {
            types.push_back(oidOf(static_cast<ConstantType>(m_key[++at])));
            result.offsets.push_back(sql.size());
            sql.append("$").append(std::to_string(types.size()));
        } else {
            sql += m_key[at];
        }
    }
    return result;
}

} // namespace countersign::session
