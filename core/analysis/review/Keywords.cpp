#include "review/Keywords.h"

#include "sql/Scanner.h"

#include <algorithm>

namespace countersign::review {

bool opensWith(std::string_view statement, std::initializer_list<std::string_view> keywords)
{
    sql::Scanner scanner(statement);
    auto first = scanner.next();
    while (first && (first->kind == sql::Token::Kind::Comment || first->text == ";")) {
        first = scanner.next();
    }
    return first && std::ranges::any_of(keywords, [&](std::string_view keyword) { return first->is(keyword); });
}

} // namespace countersign::review
