#include "profile/SignIn.h"

#include <algorithm>

namespace countersign::profile {

bool SignIn::isService(const std::string& role) const
{
    return std::ranges::count(serviceRoles, role) > 0 ||
           std::ranges::any_of(serviceRolePrefixes,
                               [&](const std::string& prefix) { return role.starts_with(prefix); });
}

const SignIn& signIn()
{
    static const SignIn conventions{
        .schema = "auth",
        .accounts = "users",
        .idColumn = "id",
        .emailColumn = "email",
        .claimsFunction = "jwt",
        .claimFunctions = {{"uid", "sub"}, {"role", "role"}, {"email", "email"}},
        .idFunction = "uid",
        .visitorRole = "anon",
        .memberRole = "authenticated",
        .serviceRoles = {"authenticator", "dashboard_user", "pgbouncer", "postgres", "service_role"},
        .serviceRolePrefixes = {"pgsodium_", "supabase_"},
        .editableClaim = "user_metadata",
        .editableColumn = "raw_user_meta_data",
        .protectedClaim = "app_metadata",
    };
    return conventions;
}

} // namespace countersign::profile
