#include "review/PublicBuckets.h"

#include "classify/Buckets.h"
#include "impact/Prober.h"
#include "impact/Queries.h"
#include "postgres/Savepoint.h"
#include "profile/Profile.h"
#include "sql/Parser.h"
#include "sql/Quoting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::review {
namespace {

constexpr std::size_t mostBucketsListed = 8;

struct BucketCensus {
    bool isPublic = false;
    std::string files;
};

using Buckets = std::map<std::string, BucketCensus>;

/// Absent where the gate's role cannot see them all, or they take too long to count.
std::optional<Buckets> bucketsOn(postgres::Backend& target, const profile::ObjectStore& store)
{
    try {
        const postgres::Savepoint scope(target);
        target.query("set local transaction_read_only = on");
        impact::setLocally(target, "statement_timeout", std::to_string(impact::longestProbe.count()));
        impact::setLocally(target, "search_path", "pg_catalog, pg_temp");
        impact::setLocally(target, "row_security", "off");
        const auto query =
            fmt::format("select b.{0}, b.{1}, (select count(*) from {2} o where o.{3} = b.{0}) from {4} b",
                        sql::quoteIdentifier(store.bucketNameColumns.front()), sql::quoteIdentifier(store.publicColumn),
                        sql::quoteQualified(store.schema, store.objects), sql::quoteIdentifier(store.bucketColumn),
                        sql::quoteQualified(store.schema, store.buckets));
        Buckets buckets;
        for (const auto& row : target.query(query).rows) {
            buckets[row[0].value_or("")] = {row[1] == "t", row[2] == "1" ? "1 file" : row[2].value_or("") + " files"};
        }
        return buckets;
    } catch (const postgres::QueryError&) {
        return std::nullopt;
    }
}

classify::OpenedBuckets openedBy(const model::Statement& statement, const classify::Classification& found,
                                 const profile::ObjectStore& store)
{
    const auto isDirect = [](const std::string& reason) {
        return reason == fmt::format("It {}", classify::opensBucket);
    };
    const auto isAny = [](const std::string& reason) { return reason.ends_with(classify::opensBucket); };
    const auto count = std::ranges::count_if(found.reasons, isAny);
    if (count == 0) {
        // Code with many effects has only the first among its reasons.
        const auto storesBucket = [&](const classify::RowEffect& effect) {
            return effect.relation == sql::quoteQualified(store.schema, store.buckets) &&
                   (effect.command == catalog::Command::Insert || effect.command == catalog::Command::Update);
        };
        return {.hasOthers = found.classes.contains(model::StatementClass::Opaque) &&
                             std::ranges::any_of(found.rowEffects, storesBucket)};
    }
    const auto script = sql::parseOne(found.resolved ? found.resolved->sql : statement.sql);
    auto opened =
        script ? classify::bucketsOpenedBy(script->statements().front().tree(), store) : classify::OpenedBuckets();
    opened.hasOthers =
        opened.hasOthers || opened.names.empty() || count > std::ranges::count_if(found.reasons, isDirect);
    return opened;
}

std::string describeOpened(const classify::OpenedBuckets& opened, const std::optional<Buckets>& buckets)
{
    std::vector<std::string> parts;
    if (!opened.hasOthers) {
        for (const auto& name : opened.names) {
            const auto* const known = buckets && buckets->contains(name) ? &buckets->at(name) : nullptr;
            const std::string state =
                known == nullptr ? "new" : known->files + (known->isPublic ? ", public already" : "");
            parts.push_back(buckets ? fmt::format("{} ({})", name, state) : name);
        }
        return fmt::format("the bucket{} {}", parts.size() == 1 ? "" : "s", fmt::join(parts, ", "));
    }
    for (const auto& [name, census] : buckets.value_or(Buckets())) {
        if (!census.isPublic) {
            parts.push_back(fmt::format("{} ({})", name, census.files));
        }
    }
    if (const auto count = parts.size(); count > mostBucketsListed) {
        parts.resize(mostBucketsListed);
        parts.push_back(fmt::format("{} more", count - mostBucketsListed));
    }
    return parts.empty() ? "any bucket" : fmt::format("a new bucket or any of {}", fmt::join(parts, ", "));
}

} // namespace

void notePublicBuckets(model::Access& access, const Subject& subject, postgres::Backend& target)
{
    const auto& store = profile::detect(*subject.context.snapshot).objectStore;
    if (!store) {
        return;
    }
    std::vector<model::Finding> gaps;
    std::optional<Buckets> buckets;
    std::string summary;
    for (std::size_t index = 0; index < subject.statements.size(); ++index) {
        const auto opened =
            openedBy(subject.request.statements.at(index), subject.statements[index].classification, *store);
        if (opened.isEmpty()) {
            continue;
        }
        const bool isFirst = gaps.empty();
        buckets = isFirst ? bucketsOn(target, *store) : buckets;
        const auto deed = fmt::format("may let everyone read the files of {}", describeOpened(opened, buckets));
        if (isFirst) {
            summary = fmt::format("this {}", deed);
        }
        gaps.push_back({.kind = model::FindingKind::Gap,
                        .message = fmt::format("Statement {} {}. A public bucket serves its present and future files "
                                               "to anyone who has their address, whatever the policies say.",
                                               index + 1, deed)});
    }
    const auto place = std::ranges::find_if(
        access.findings, [](const model::Finding& finding) { return finding.kind >= model::FindingKind::Gap; });
    access.findings.insert(place, gaps.begin(), gaps.end());
    if (!gaps.empty() && access.verdict != model::Verdict::Violated) {
        access.verdict = model::Verdict::Unknown;
        access.summary = std::move(summary);
    }
}

} // namespace countersign::review
