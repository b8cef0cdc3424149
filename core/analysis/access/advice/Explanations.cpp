#include "access/advice/Explanations.h"

#include <array>

namespace countersign::access {
namespace {

struct LintExplanation {
    std::string_view name;
    std::string_view title;
    std::string_view description;
    std::string_view remedy;
};

constexpr auto lintExplanations = std::to_array<LintExplanation>({
    {"auth_users_exposed", "Exposed auth.users",
     "Supabase's auth.users is within a persona's reach, itself or through a view.",
     "Revoke the grants, and keep public profiles in a table."},
    {"rls_disabled", "Row security is off", "A table within a persona's reach has no row security.",
     "Enable row security, or revoke the grants."},
    {"policy_without_rls", "Policies without row security", "A table has policies, but its row security is off.",
     "Enable row security."},
    {"user_metadata_in_policy", "Policy trusts user metadata", "A policy reads metadata that users can edit.",
     "Use app_metadata, or a table that users cannot write."},
    {"owner_rights_view", "View with its owner's rights", "A view within a persona's reach lacks security_invoker.",
     "Set security_invoker on the view."},
    {"always_true_write_policy", "Write policy is always true", "A permissive policy lets a persona write any row.",
     "Say which rows may be written."},
    {"materialized_view_exposed", "Exposed materialized view",
     "A persona may read a materialized view, which has no row security.", "Revoke the grants."},
    {"foreign_table_exposed", "Exposed foreign table", "A foreign table is within a persona's reach.",
     "Revoke the grants."},
    {"owner_rights_function", "Function with its owner's rights", "A persona may call a SECURITY DEFINER routine.",
     "Have it check its caller, or revoke EXECUTE."},
    {"mutable_search_path", "Mutable search path", "A routine does not set search_path.",
     "Set search_path, and qualify names."},
    {"per_row_auth_call", "Call for each row",
     "A policy calls current_setting or a function such as auth.uid() for each row.",
     "Put the call in a subquery, as in (select auth.uid())."},
    {"overlapping_policies", "Overlapping policies",
     "Several permissive policies apply to one persona, table and command.", "Merge them."},
    {"duplicate_index", "Duplicate index", "Indexes have the same method, columns, order and predicate.", "Keep one."},
    {"rls_without_policy", "Row security without a policy", "A table has row security and no policy.",
     "Add a policy, unless the table is meant to be closed."},
    {"unindexed_foreign_key", "Unindexed foreign key", "The columns of a foreign key lead no index.",
     "Create an index on them."},
    {"no_primary_key", "No primary key", "A table has no primary key.", "Add one."},
});

} // namespace

model::AdvisorLint explain(const model::Finding& advice)
{
    model::AdvisorLint explained{.lint = advice.lint.value_or(model::Lint{}), .detail = advice.message};
    for (const auto& explanation : lintExplanations) {
        if (explanation.name == explained.lint.name) {
            explained.title = explanation.title;
            explained.description = explanation.description;
            explained.remediation = explanation.remedy;
        }
    }
    const auto relation = advice.relation.value_or("");
    const auto dot = relation.find('.');
    explained.schema = dot == std::string::npos ? "" : relation.substr(0, dot);
    explained.name = dot == std::string::npos ? relation : relation.substr(dot + 1);
    return explained;
}

} // namespace countersign::access
