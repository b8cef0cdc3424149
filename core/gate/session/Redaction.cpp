#include "session/Redaction.h"

#include "model/Secrets.h"
#include "sql/Quoting.h"
#include "sql/Scanner.h"
#include "sql/Shape.h"

#include <algorithm>

namespace countersign::session {

std::string redactValue(std::string value, const Redactor& redact)
{
    // A value can be a connection string, or SQL for a function to run.
    const auto literal = sql::quoteLiteral(value);
    const auto redacted = redact(literal);
    return redacted == literal ? std::move(value) : sql::scan(redacted).front().value();
}

std::string redactedShapeOf(std::string_view text, const Redactor& redact)
{
    auto shape = sql::shapeOf(text);
    // Without its constants, only a quoted name can still hold a password.
    return shape.find('"') == std::string::npos ? std::move(shape) : redact(shape);
}

bool holdsPassword(const model::Request& request)
{
    const auto isRedacted = [](const model::Value& text) {
        return text && text->find(redactionMark) != std::string::npos;
    };
    return std::ranges::any_of(request.statements, [&](const model::Statement& statement) {
        return !model::secretsReadBy(statement).empty() || isRedacted(statement.sql) ||
               isRedacted(statement.resolvedSql) || std::ranges::any_of(statement.parameters, isRedacted);
    });
}

} // namespace countersign::session
