#include "access/scope/Code.h"

#include "sql/Scanner.h"

#include <algorithm>
#include <span>

namespace countersign::access {
namespace {

using sql::Token;
using TokenSpan = std::span<const Token>;

bool isComparison(const Token& token)
{
    return token.isAnyOf({"=", "<>", "!=", "<", ">", "<=", ">=", "@>", "<@", "&&", "^@", "like", "ilike", "in", "when",
                          "between", "distinct"}) ||
           (token.kind == Token::Kind::Operator && token.text.find('~') != std::string_view::npos);
}

int depthChange(const Token& token)
{
    return static_cast<int>(token.isAnyOf({"(", "["})) - static_cast<int>(token.isAnyOf({")", "]"}));
}

/// The place of the bracket that encloses `place`, or 0.
std::size_t openingOf(TokenSpan tokens, std::size_t place)
{
    for (int depth = 0; place > 0 && depth < 1 && !tokens[place].is(";");) {
        depth += depthChange(tokens[--place]);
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
            depth -= depthChange(token);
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

/// Empty where the tokens are not a bracketed AND, OR or NOT.
std::vector<TokenSpan> operandsOf(TokenSpan tokens)
{
    if (tokens.size() < 3 || !tokens.front().is("(") || tokens[1].is("select")) {
        return {};
    }
    const auto inner = tokens.subspan(1, tokens.size() - 2);
    if (inner.front().is("not")) {
        return {inner.subspan(1)};
    }
    std::vector<TokenSpan> operands;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t place = 0; place < inner.size() && depth >= 0; ++place) {
        depth += depthChange(inner[place]);
        if (depth == 0 && inner[place].isAnyOf({"and", "or"})) {
            operands.push_back(inner.subspan(start, place - start));
            start = place + 1;
        }
    }
    if (depth != 0 || operands.empty()) {
        return {};
    }
    operands.push_back(inner.subspan(start));
    return operands;
}

std::string textOf(TokenSpan tokens, std::string_view source)
{
    return std::string(source.substr(tokens.front().offset, tokens.back().end() - tokens.front().offset));
}

} // namespace

Code readCode(std::string_view text)
{
    return CodeReader(text).read();
}

std::vector<std::string> conditionsOf(std::string_view expression)
{
    const auto tokens = sql::scan(expression);
    std::vector<std::string> conditions;
    for (std::vector<TokenSpan> pending{tokens}; !pending.empty();) {
        const auto next = pending.back();
        pending.pop_back();
        const auto operands = operandsOf(next);
        pending.insert(pending.end(), operands.rbegin(), operands.rend());
        if (operands.empty() && !next.empty()) {
            conditions.push_back(textOf(next, expression));
        }
    }
    return conditions;
}

std::vector<Branch> branchesOf(std::string_view expression)
{
    constexpr std::size_t mostBranches = 64;
    const auto tokens = sql::scan(expression);
    std::vector<Branch> branches;
    // Each is the start of a branch, and the parts that are still to be taken apart.
    std::vector<std::pair<Branch, std::vector<TokenSpan>>> pending{{{}, {tokens}}};
    while (!tokens.empty() && !pending.empty()) {
        auto [branch, parts] = std::move(pending.back());
        pending.pop_back();
        if (parts.empty()) {
            branches.push_back(std::move(branch));
            continue;
        }
        const auto part = parts.back();
        parts.pop_back();
        const auto operands = operandsOf(part);
        // The server brackets each AND and each OR, so the first connective speaks for all.
        const bool isChoice = operands.size() > 1 && part[operands.front().size() + 1].is("or");
        if (isChoice && branches.size() + pending.size() + operands.size() <= mostBranches) {
            for (const auto operand : operands) {
                pending.emplace_back(branch, parts).second.push_back(operand);
            }
            continue;
        }
        if (isChoice || operands.size() < 2) {
            branch.push_back(textOf(part, expression));
        } else {
            parts.insert(parts.end(), operands.rbegin(), operands.rend());
        }
        pending.emplace_back(std::move(branch), std::move(parts));
    }
    return branches;
}

} // namespace countersign::access
