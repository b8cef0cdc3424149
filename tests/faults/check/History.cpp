#include "faults/check/History.h"

#include "ledger/Reader.h"
#include "ledger/Verify.h"
#include "postgres/Backend.h"

#include <sstream>

namespace countersign::faults {

std::multiset<Mark> executionsIn(std::string_view serverLog)
{
    std::multiset<Mark> executions;
    std::istringstream lines{std::string(serverLog)};
    bool isExecution = false;
    for (std::string line; std::getline(lines, line);) {
        const auto has = [&line](const char* text) { return line.find(text) != std::string::npos; };
        // Bound values follow as a detail. An error quotes its statement too, whether or not that had begun to run.
        if (!line.starts_with('\t') && !has(" DETAIL:  ")) {
            isExecution = has(" LOG:  statement: ") || has(" LOG:  execute ");
        }
        if (isExecution) {
            executions.merge(marksIn(line));
        }
    }
    return executions;
}

std::multiset<Mark> commitsIn(postgres::Backend& target)
{
    constexpr auto effects = R"(
        select mark from effects
        union all select attname from pg_attribute where attrelid = 'widened'::regclass
        union all select indexrelid::regclass::text from pg_index where indrelid = 'indexed'::regclass and indisvalid)";
    std::multiset<Mark> commits;
    for (const auto& row : target.query(effects).rows) {
        commits.merge(marksIn(row.at(0).value()));
    }
    return commits;
}

void readLedger(const std::filesystem::path& file, History& history)
{
    if (const auto fault = ledger::verify(file).fault) {
        history.ledgerFault = fault->message;
    }
    for (auto& entry : ledger::Reader(file).entries(0, std::numeric_limits<int>::max())) {
        history.ledger.push_back(std::move(entry.event));
    }
}

} // namespace countersign::faults
