#pragma once

#include <string_view>
#include <vector>

namespace countersign::ui {

enum class TokenKind { Plain, Keyword, RiskyKeyword, Literal, Parameter, Comment };

struct SqlToken {
    TokenKind kind = TokenKind::Plain;
    std::string_view text;
};

/// Splits SQL for highlighting. The tokens point into `sql` and together cover all of it.
///
/// Strings and comments end where PostgreSQL ends them, so that live SQL is never drawn as either. A dollar-quoted
/// string is usually a function's body, and is split as SQL too.
std::vector<SqlToken> splitSql(std::string_view sql);

} // namespace countersign::ui
