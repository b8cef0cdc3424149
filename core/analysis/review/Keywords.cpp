#include "review/Keywords.h"

#include "sql/Scanner.h"

namespace countersign::review {

bool opensWith(std::string_view statement, std::initializer_list<std::string_view> keywords)
{
    sql::Scanner scanner(statement);
    auto first = scanner.next();
    while (first && (first->kind == sql::Token::Kind::Comment || first->text == ";")) {
        first = scanner.next();
    }
    return first && first->isAnyOf(keywords);
}

} // namespace countersign::review
