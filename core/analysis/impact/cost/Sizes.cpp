#include "impact/cost/Sizes.h"

#include "embedded/impact.h"
#include "impact/Queries.h"
#include "sql/Quoting.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace countersign::impact {

namespace {

// A modest server's pace. docs/cost.md states these figures.
constexpr double bytesReadPerSecond = 200e6;
constexpr double bytesWrittenPerSecond = 50e6;
constexpr double rowsIndexedPerSecond = 1e6;
constexpr std::int64_t bytesPerIndexEntry = 32;

struct TableSize {
    std::optional<std::int64_t> rows;
    std::optional<std::int64_t> tableBytes;
    /// With its indexes.
    std::optional<std::int64_t> totalBytes;
};

double secondsFor(std::int64_t amount, double pace)
{
    return static_cast<double>(amount) / pace;
}

void estimate(model::Work& work, const TableSize& size)
{
    work.rows = size.rows;
    work.bytes = work.kind == model::WorkKind::Rewrite ? size.totalBytes : size.tableBytes;
    if (!work.bytes) {
        return;
    }
    double seconds = secondsFor(*work.bytes, bytesReadPerSecond);
    switch (work.kind) {
    case model::WorkKind::Scan:
        work.extraDiskBytes = 0;
        break;
    case model::WorkKind::Rewrite:
        work.extraDiskBytes = work.bytes;
        seconds += secondsFor(*work.bytes, bytesWrittenPerSecond);
        break;
    case model::WorkKind::IndexBuild:
        if (!work.rows) {
            return;
        }
        work.extraDiskBytes = *work.rows * bytesPerIndexEntry;
        seconds += secondsFor(*work.rows, rowsIndexedPerSecond);
        break;
    }
    work.seconds = std::llround(seconds);
}

} // namespace

void addSizes(model::Impact& impact, postgres::Backend& target)
{
    std::vector<std::string> names;
    std::ranges::transform(impact.work, std::back_inserter(names), &model::Work::relation);
    std::ranges::transform(impact.discards, std::back_inserter(names), &model::Discard::relation);
    if (names.empty()) {
        return;
    }
    std::map<std::string, TableSize> sizes;
    for (const auto& row : queryCatalog(target, embedded::impact::tableSizes, {sql::textArray(names)}).rows) {
        sizes[row[0].value_or("")] = {toCount(row[1]), toCount(row[2]), toCount(row[3])};
    }
    for (auto& discard : impact.discards) {
        discard.bytes = sizes[discard.relation].totalBytes;
    }
    for (auto& work : impact.work) {
        estimate(work, sizes[work.relation]);
    }
}

} // namespace countersign::impact
