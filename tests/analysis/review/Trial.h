#pragma once

#include "review/Review.h"
#include "review/RunGuard.h"
#include "support/Postgres.h"

#include <QString>

namespace countersign::test {

/// One transaction, in which statements are reviewed and then really run. It is rolled back at the end.
class Trial {
public:
    /// `setup` runs first, inside the transaction.
    explicit Trial(const Database& database, const std::string& setup = {});
    explicit Trial(postgres::Connection connection, const std::string& setup = {});

    [[nodiscard]] postgres::Connection& connection() { return m_connection; }
    [[nodiscard]] std::string value(const std::string& query);

    /// The script as the gate would hand it to a review.
    review::Subject subject(const std::string& script);
    model::Evidence review(const review::Subject& subject);
    model::Evidence review(const std::string& script) { return review(subject(script)); }

    struct Execution {
        std::vector<model::RowChange> rows;
        /// Empty if there was none.
        QString breach;
    };
    /// Reviews the script, and runs it under a guard up to the first breach.
    Execution run(const std::string& script, std::optional<std::int64_t> maxRows = {});

private:
    postgres::Connection m_connection;
};

/// As in "public.teams delete 1; public.notes update ~3; public.events insert ?", where `~` marks an estimate. Sorted,
/// and without the entries that are counted as none.
QString describe(const std::vector<model::RowChange>& rows);

/// One line for each row, as in "1|a|NULL -> 1|b|NULL".
QString describe(const model::Sample& sample);

QString notesOf(const model::Evidence& evidence);

} // namespace countersign::test
