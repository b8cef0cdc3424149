#include "report/MigrationRecord.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::report {
namespace {

/// No quote or comment is open after this, so what follows is a literal and cannot run.
constexpr std::string_view recordLead =
    "insert into supabase_migrations.schema_migrations (statements, name, version)\nvalues (array[";
constexpr std::string_view recordQuote = "$migration$";
constexpr std::string_view betweenStatements = "; \t\r\n";

std::string_view withoutLeadingSeparators(std::string_view text)
{
    return text.substr(std::min(text.find_first_not_of(betweenStatements), text.size()));
}

std::string_view withoutLeadingLineComments(std::string_view text)
{
    for (text = withoutLeadingSeparators(text); text.starts_with("--"); text = withoutLeadingSeparators(text)) {
        text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    }
    return text;
}

/// Takes as many of the statements from the start of `text` as stand there in order, and says how many.
std::size_t takeRepeats(std::string_view& text, std::span<const model::Statement> statements)
{
    std::size_t taken = 0;
    for (const model::Statement& statement : statements) {
        std::string_view sql = withoutLeadingLineComments(statement.sql);
        sql = sql.substr(0, sql.find_last_not_of(betweenStatements) + 1);
        const std::string_view rest = withoutLeadingLineComments(text);
        if (!rest.starts_with(sql)) {
            break;
        }
        text = withoutLeadingSeparators(rest.substr(sql.size()));
        ++taken;
    }
    return taken;
}

} // namespace

std::optional<MigrationRecord> migrationRecordAt(std::span<const model::Statement> statements, std::size_t place)
{
    const std::string_view sql = statements[place].sql;
    const std::string_view code = withoutLeadingLineComments(sql);
    if (statements[place].statementClass != model::StatementClass::Write || !code.starts_with(recordLead) ||
        !code.substr(recordLead.size()).starts_with(recordQuote)) {
        return std::nullopt;
    }
    const std::size_t start = sql.size() - code.size() + recordLead.size() + recordQuote.size();
    const std::size_t end = sql.find(recordQuote, start);
    if (end == std::string_view::npos) {
        return std::nullopt;
    }
    std::string_view stored = sql.substr(start, end - start);
    const std::size_t repeats = takeRepeats(stored, statements.first(place));
    if (repeats == 0) {
        return std::nullopt;
    }
    return MigrationRecord{
        fmt::format("{} … {}{}", sql.substr(0, start), stored, sql.substr(end)),
        fmt::format("Bookkeeping: it records the migration. The … stands for the text of {}, which it only stores.",
                    repeats == 1 ? "statement 1" : fmt::format("statements 1 to {}", repeats))};
}

} // namespace countersign::report
