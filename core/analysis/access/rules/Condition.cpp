#include "access/rules/Condition.h"

#include "access/rules/Placeholders.h"
#include "sql/Parser.h"
#include "sql/Scanner.h"

#include <algorithm>

namespace countersign::access {
namespace {

std::optional<std::string> syntaxFaultOf(std::string statement)
{
    const sql::ParseResult result = sql::parse(std::move(statement));
    if (const auto* error = std::get_if<sql::SyntaxError>(&result)) {
        return error->message;
    }
    if (std::holds_alternative<sql::TooDeep>(result)) {
        return "it nests too deeply";
    }
    return std::nullopt;
}

} // namespace

std::optional<std::string> faultOfCondition(std::string_view condition)
{
    const std::vector<sql::Token> tokens = sql::scan(condition);
    if (tokens.empty()) {
        return "it is empty";
    }
    if (std::ranges::any_of(tokens,
                            [](const sql::Token& token) { return token.kind == sql::Token::Kind::Parameter; })) {
        return "it has a parameter, where only :me and :me.COLUMN can stand";
    }
    // Read bare, the text cannot close a parenthesis that it did not open. Read in parentheses, it cannot go on to
    // another clause or statement. The last comment is put back, since an unclosed one would hide the rest.
    const std::string plain = conditionForAnyone(condition);
    if (auto fault = syntaxFaultOf("SELECT WHERE " + plain + std::string(condition.substr(tokens.back().end())))) {
        return *fault == R"(syntax error at or near ":")" ? *fault + "; the placeholders are :me and :me.COLUMN"
                                                          : fault;
    }
    return syntaxFaultOf("SELECT WHERE (" + plain + ")");
}

} // namespace countersign::access
