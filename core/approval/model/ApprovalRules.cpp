#include "model/ApprovalRules.h"

#include <algorithm>

namespace countersign::model {
namespace {

/// Beyond this a figure is no cap worth signing, and sums of such figures could overflow.
constexpr std::int64_t largestRowCap = std::int64_t{1} << 53;

/// A live table moves between review and run, so a count gets a tenth more: rounded down, so that approving one row
/// never approves two. The planner can be far off, so an estimate is doubled.
std::int64_t withSlack(std::int64_t count, Basis basis)
{
    constexpr std::int64_t leastEstimateSlack = 100;
    return count + (basis == Basis::Counted ? count / 10 : std::max(count, leastEstimateSlack));
}

} // namespace

bool needsConfirmation(const Request& request)
{
    return request.statementClass == StatementClass::Destructive || request.statementClass == StatementClass::Opaque;
}

bool needsReason(const Request& request)
{
    return request.evidence.access.verdict == Verdict::Violated;
}

std::optional<std::int64_t> proposedRowCap(const Request& request)
{
    const Impact& impact = request.evidence.impact;
    if (request.runsAlone || !impact.rowsAreComplete) {
        return std::nullopt;
    }
    std::int64_t cap = 0;
    for (const RowChange& change : impact.rows) {
        if (!change.count || change.basis == Basis::Unknown || *change.count > largestRowCap - cap) {
            return std::nullopt;
        }
        cap += withSlack(*change.count, change.basis);
    }
    return cap;
}

std::optional<std::int64_t> rowLimit(const RowChange& change)
{
    const bool binds = change.basis == Basis::Counted && change.count && *change.count <= largestRowCap;
    return binds ? std::optional(withSlack(*change.count, change.basis)) : std::nullopt;
}

} // namespace countersign::model
