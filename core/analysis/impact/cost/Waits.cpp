#include "impact/cost/Waits.h"

#include "embedded/impact.h"
#include "impact/Queries.h"
#include "impact/cost/Locks.h"
#include "sql/Quoting.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace countersign::impact {

namespace {

constexpr std::size_t mostWaits = 10;

std::string ageInWords(std::optional<std::int64_t> seconds)
{
    constexpr std::int64_t minute = 60;
    constexpr std::int64_t hour = 60 * minute;
    if (!seconds) {
        return "whose age this role may not see";
    }
    if (*seconds < 2 * minute) {
        return fmt::format("open for {} s", *seconds);
    }
    return *seconds < 2 * hour ? fmt::format("open for {} min", *seconds / minute)
                               : fmt::format("open for {} h", *seconds / hour);
}

} // namespace

std::vector<model::Caution> findWaits(const std::vector<model::Lock>& locks, postgres::Backend& target)
{
    std::vector<model::Caution> cautions;
    if (locks.empty()) {
        return cautions;
    }
    std::vector<std::string> relations;
    std::ranges::transform(locks, std::back_inserter(relations), &model::Lock::relation);
    std::set<postgres::Value> named;
    for (const auto& row : queryCatalog(target, embedded::impact::lockHolders, {sql::textArray(relations)}).rows) {
        const auto& process = row[2];
        const auto wanted = std::ranges::find(locks, row[0].value_or(""), &model::Lock::relation);
        const auto held = lockModeNamed(row[1].value_or(""));
        const auto needed = wanted == locks.end() ? std::nullopt : lockModeNamed(wanted->mode);
        if (held && needed && conflicts(*held, *needed) && named.size() < mostWaits && named.insert(process).second) {
            const auto holder =
                process ? fmt::format("the transaction of process {}, {},", *process, ageInWords(toCount(row[3])))
                        : "a prepared transaction,";
            cautions.push_back({.kind = model::CautionKind::QueuesBehind,
                                .message = fmt::format("It would queue behind {} which holds {} on {}.", holder,
                                                       row[1].value_or(""), wanted->relation)});
        }
    }
    return cautions;
}

} // namespace countersign::impact
