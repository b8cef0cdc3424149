#include "sql/Rewriter.h"

#include "sql/Scanner.h"

#include <charconv>

namespace countersign::sql {

std::string replaceParameters(std::string_view text, const std::function<std::string(std::size_t)>& replacement)
{
    Rewriter rewriter(text);
    Scanner scanner(text);
    while (const auto token = scanner.next()) {
        if (token->kind == Token::Kind::Parameter) {
            std::size_t number = 0;
            std::from_chars(token->text.data() + 1, token->text.data() + token->text.size(), number);
            rewriter.replace(token->offset, token->end(), replacement(number));
        }
    }
    return rewriter.finish();
}

} // namespace countersign::sql
