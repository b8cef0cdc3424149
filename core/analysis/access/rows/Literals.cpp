#include "access/rows/Literals.h"

#include "access/rows/Patterns.h"
#include "sql/Quoting.h"
#include "sql/Scanner.h"

#include <utility>

namespace countersign::access::rows {

void Literals::addFrom(std::string_view expression)
{
    // The operator or function that the next string belongs to.
    std::string_view taker;
    for (const sql::Token& token : sql::scan(expression)) {
        if (token.kind == sql::Token::Kind::Operator || token.is("similar_to_escape")) {
            taker = token.text;
        } else if (token.kind == sql::Token::Kind::Number) {
            values.emplace_back(token.text);
        } else if (token.kind != sql::Token::Kind::String) {
            continue;
        } else if (taker.starts_with("~~")) {
            patterns.push_back(patternOfLike(token.value()));
        } else if (taker == "similar_to_escape") {
            patterns.push_back(patternOfSimilar(token.value()));
        } else if (taker.starts_with('~')) {
            patterns.push_back(token.value());
        } else {
            values.push_back(token.value());
            const auto elements = elementsOf(token.value());
            values.insert(values.end(), elements.begin(), elements.end());
        }
    }
}

std::string arrayOf(const std::vector<postgres::Value>& elements)
{
    std::string text = "{";
    for (const postgres::Value& element : elements) {
        text += text.size() > 1 ? "," : "";
        if (!element) {
            text += "NULL";
            continue;
        }
        text += '"';
        for (const char c : *element) {
            text += c == '"' || c == '\\' ? "\\" : "";
            text += c;
        }
        text += '"';
    }
    return text + '}';
}

std::vector<std::string> elementsOf(std::string_view array)
{
    if (array.size() <= 2 || !array.starts_with('{') || !array.ends_with('}')) {
        return {};
    }
    std::vector<std::string> elements(1);
    bool isQuoted = false;
    bool isEscaped = false;
    for (const char c : array.substr(1, array.size() - 2)) {
        if (std::exchange(isEscaped, false) || (c != '\\' && c != '"' && (c != ',' || isQuoted))) {
            elements.back() += c;
        } else if (c == '\\') {
            isEscaped = true;
        } else if (c == '"') {
            isQuoted = !isQuoted;
        } else {
            elements.emplace_back();
        }
    }
    return elements;
}

std::string typedLiteral(const postgres::Value& value, std::string_view type)
{
    return (value ? sql::quoteLiteral(*value) : "null") + "::" + std::string(type);
}

std::string columnList(const std::vector<std::string>& columns)
{
    std::string list;
    for (const std::string& column : columns) {
        list += (list.empty() ? "" : ", ") + sql::quoteIdentifier(column);
    }
    return list;
}

} // namespace countersign::access::rows
