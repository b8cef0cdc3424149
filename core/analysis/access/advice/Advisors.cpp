#include "access/advice/Advisors.h"

#include "access/advice/PolicyCalls.h"
#include "embedded/advice.h"
#include "profile/SignIn.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace countersign::access {
namespace {

struct Advisor {
    std::string_view name;
    model::LintCategory category;
    model::LintLevel level;
    /// Selects a relation and a message, from the catalog and from what scope.sql and sign_in.sql define.
    std::string_view query;
    /// Has the last word on a row, where SQL cannot.
    bool (*confirms)(const postgres::Row&) = nullptr;
};

bool isUnwrappedCall(const postgres::Row& row)
{
    return callsForEachRow(row.at(2).value_or(""), row.at(3).value_or(""));
}

/// The gravest first.
constexpr auto advisors = [] {
    using enum model::LintCategory;
    using enum model::LintLevel;
    using namespace embedded::advice;
    return std::to_array<Advisor>({
        {"auth_users_exposed", Security, Error, authUsersExposed},
        {"rls_disabled", Security, Error, rlsDisabled},
        {"policy_without_rls", Security, Error, policyWithoutRls},
        {"user_metadata_in_policy", Security, Error, userMetadataInPolicy},
        {"owner_rights_view", Security, Error, ownerRightsView},
        {"always_true_write_policy", Security, Warning, alwaysTrueWritePolicy},
        {"materialized_view_exposed", Security, Warning, materializedViewExposed},
        {"foreign_table_exposed", Security, Warning, foreignTableExposed},
        {"owner_rights_function", Security, Warning, ownerRightsFunction},
        {"mutable_search_path", Security, Warning, mutableSearchPath},
        {"per_row_auth_call", Performance, Warning, perRowAuthCall, isUnwrappedCall},
        {"overlapping_policies", Performance, Warning, overlappingPolicies},
        {"duplicate_index", Performance, Warning, duplicateIndex},
        {"rls_without_policy", Security, Info, rlsWithoutPolicy},
        {"unindexed_foreign_key", Performance, Info, unindexedForeignKey},
        {"no_primary_key", Performance, Info, noPrimaryKey},
    });
}();

std::string statementOf(const Advisor& advisor)
{
    std::string statement = "with\n";
    statement.append(embedded::advice::scope).append(",\n").append(embedded::advice::signIn);
    return statement.append("select * from (\n").append(advisor.query).append(") advice");
}

/// Pairs of relation and message, in an order that no collation or plan decides.
std::set<std::pair<std::string, std::string>> consult(const Advisor& advisor, postgres::Backend& backend,
                                                      const std::vector<postgres::Value>& parameters)
{
    std::set<std::pair<std::string, std::string>> found;
    for (const postgres::Row& row : backend.query(statementOf(advisor), parameters).rows) {
        if (advisor.confirms == nullptr || advisor.confirms(row)) {
            found.emplace(row.at(0).value_or(""), row.at(1).value_or(""));
        }
    }
    return found;
}

} // namespace

std::vector<model::Finding> advise(postgres::Backend& backend, const std::set<std::string>& roles)
{
    const profile::SignIn& signIn = profile::signIn();
    const std::vector<postgres::Value> parameters{
        nlohmann::json(roles).dump(), signIn.schema,         signIn.accounts,
        signIn.editableClaim,         signIn.editableColumn, signIn.protectedClaim};
    std::vector<model::Finding> findings;
    for (const Advisor& advisor : advisors) {
        for (const auto& [relation, message] : consult(advisor, backend, parameters)) {
            model::Finding& finding = findings.emplace_back();
            finding.kind = model::FindingKind::Advice;
            finding.message = message;
            finding.relation = relation;
            finding.lint = model::Lint{std::string(advisor.name), advisor.category, advisor.level};
        }
    }
    return findings;
}

std::vector<model::Finding> introducedAdvice(const std::vector<model::Finding>& before,
                                             std::vector<model::Finding> after)
{
    // A message names its object and its fault, and holds nothing that differs between two copies of a schema.
    std::set<std::string_view> known;
    for (const model::Finding& finding : before) {
        known.insert(finding.message);
    }
    std::erase_if(after, [&](const model::Finding& finding) { return known.contains(finding.message); });
    return after;
}

} // namespace countersign::access
