#pragma once

#include <map>
#include <string>
#include <vector>

namespace countersign::profile {

/// How a platform's API tells the database who is asking. Projects copy these conventions onto servers of their own,
/// so they apply wherever the catalog has the objects, and are no part of a detected Profile. They only shape drafts,
/// advice and doubts, and so cannot excuse a leak.
struct SignIn {
    /// Has the accounts and the functions.
    std::string schema;
    /// A table with a row for each person.
    std::string accounts;
    std::string idColumn;
    /// Named as its claim is.
    std::string emailColumn;
    /// Each without arguments: the one that gives all the claims, and by name those that give one.
    std::string claimsFunction;
    std::map<std::string, std::string> claimFunctions;
    /// The one of those that gives the account's id. Where it exists, the conventions are taken to be in use.
    std::string idFunction;
    std::string visitorRole;
    std::string memberRole;
    /// The roles of the platform's own services, which no client of the API acts as.
    std::vector<std::string> serviceRoles;
    std::vector<std::string> serviceRolePrefixes;
    /// What users can set for themselves, as a claim and as a column of the accounts, and the claim that they cannot.
    std::string editableClaim;
    std::string editableColumn;
    std::string protectedClaim;

    [[nodiscard]] bool isService(const std::string& role) const;
};

/// Supabase's, the only ones that are known. It lives as long as the program.
const SignIn& signIn();

} // namespace countersign::profile
