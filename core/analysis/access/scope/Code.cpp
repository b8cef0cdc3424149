#include "access/scope/Code.h"

#include "sql/Scanner.h"

#include <algorithm>
#include <span>

namespace countersign::access {
namespace {

using sql::Token;

bool isComparison(const Token& token)
{
    return token.isAnyOf({"=", "<>", "!=", "<", ">", "<=", ">=", "@>", "<@", "&&", "^@", "like", "ilike", "in", "when",
                          "between", "distinct"}) ||
           (token.kind == Token::Kind::Operator && token.text.find('~') != std::string_view::npos);
}

/// The place of the bracket that encloses `place`, or 0.
std::size_t openingOf(std::span<const Token> tokens, std::size_t place)
{
    for (int depth = 0; place > 0 && depth < 1 && !tokens[place].is(";");) {
        depth += tokens[--place].depthChange();
    }
    return place;
}

/// The elements of an array literal, or else the text itself.
std::vector<std::string> elementsOf(const std::string& literal)
{
    if (!literal.starts_with('{') || !literal.ends_with('}') || literal.find(':') != std::string::npos) {
        return {literal};
    }
    std::vector<std::string> elements(1);
    for (const char letter : literal.substr(1, literal.size() - 2)) {
        if (letter == ',') {
            elements.emplace_back();
        } else if (letter != '"' && (letter != ' ' || !elements.back().empty())) {
            elements.back() += letter;
        }
    }
    return elements;
}

class CodeReader {
public:
    explicit CodeReader(std::string_view text)
        : m_tokens(sql::scan(text))
    {
    }

    Code read()
    {
        bool isMessage = false;
        for (std::size_t place = 0; place < m_tokens.size(); ++place) {
            const auto& token = m_tokens[place];
            isMessage = token.is("raise") || (isMessage && !token.is(";"));
            if (token.isName()) {
                readName(place);
            } else if (token.kind == Token::Kind::Operator) {
                m_code.calls.emplace(token.text);
            } else if (!isMessage && (token.kind == Token::Kind::String || token.kind == Token::Kind::Number)) {
                readLiteral(place);
            }
        }
        return std::move(m_code);
    }

private:
    /// Places before the start wrap around, and so are past the end.
    [[nodiscard]] Token at(std::size_t place) const { return place < m_tokens.size() ? m_tokens[place] : Token(); }

    void readName(std::size_t place)
    {
        const auto token = at(place);
        const auto name = token.value();
        m_code.words.insert(name);
        if (at(place + 1).is("(")) {
            m_code.calls.insert(name);
        }
        if (name == "current_setting") {
            const bool isLiteral = at(place + 2).kind == Token::Kind::String && !at(place + 3).is("||");
            m_code.settings.insert(isLiteral ? sql::lowerCase(at(place + 2).value()) : "");
        }
        m_code.isDynamic = m_code.isDynamic || name.starts_with("query_to_xml") || name.starts_with("dblink") ||
                           (token.is("execute") && !at(place + 1).isAnyOf({"function", "procedure"}));
        const bool isWrite = (token.is("into") && at(place - 1).isAnyOf({"insert", "merge"})) ||
                             (token.is("from") && at(place - 1).is("delete")) || token.is("truncate") ||
                             (token.is("update") && !at(place - 1).isAnyOf({"for", "key", "do", "on"}));
        if (isWrite) {
            auto target = place + (at(place + 1).isAnyOf({"only", "table"}) ? 2 : 1);
            while (at(target + 1).is(".")) {
                target += 2;
            }
            if (at(target).isName() && !at(target).is("set")) {
                m_code.written.insert(at(target).value());
            }
        }
    }

    void readLiteral(std::size_t place)
    {
        const auto token = at(place);
        const bool isNumber = token.kind == Token::Kind::Number;
        const auto value = isNumber ? std::string(token.text) : token.value();
        const bool isCompared = isComparedAt(place);
        if (at(place - 2).is("current_setting") || (isNumber && !isCompared) || at(place + 2).is("regclass")) {
            return;
        }
        const bool isKey = at(place - 1).isAnyOf({"->", "->>", "#>", "#>>", "?"});
        for (const auto& element : elementsOf(value)) {
            if (element.empty()) {
                continue;
            }
            if (isKey && readsClaims(place - 1)) {
                m_code.claims.insert(element);
                continue;
            }
            m_code.constants.insert(element);
            if (isCompared && !isKey && !at(place + 2).is("interval") && !at(place - 1).is("interval")) {
                m_code.compared.insert(element);
            }
        }
    }

    [[nodiscard]] bool isComparedAt(std::size_t place) const
    {
        auto before = at(place - 1).is(",") ? openingOf(m_tokens, place) : place - 1;
        while (at(before).isAnyOf({"(", "[", "-", "array", "any", "all", "from"})) {
            --before;
        }
        auto after = place + 1;
        while (at(after).is("::")) {
            after += at(after + 2).is(".") ? 4U : 2U;
        }
        return isComparison(at(before)) || (isComparison(at(after)) && !at(after).is("when"));
    }

    /// Whether the left operand of the JSON operator at `place` comes from a token or a setting.
    [[nodiscard]] bool readsClaims(std::size_t place) const
    {
        for (int depth = 0; place > 0;) {
            const auto token = at(--place);
            depth -= token.depthChange();
            if (depth < 0 || (depth == 0 && (isComparison(token) || token.isAnyOf({"and", "or", ",", ";"})))) {
                return false;
            }
            const auto text = sql::lowerCase(token.text);
            if (text.find("jwt") != std::string::npos || text.find("claim") != std::string::npos ||
                text == "current_setting") {
                return true;
            }
        }
        return false;
    }

    const std::vector<Token> m_tokens;
    Code m_code;
};

} // namespace

Code readCode(std::string_view text)
{
    return CodeReader(text).read();
}

} // namespace countersign::access
