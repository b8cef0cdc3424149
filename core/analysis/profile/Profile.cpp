#include "profile/Profile.h"

#include "catalog/Snapshot.h"

namespace countersign::profile {

const Profile& plainPostgres()
{
    static const Profile profile{.name = "PostgreSQL", .secrecy = postgresSecrecy()};
    return profile;
}

const Profile& supabase()
{
    static const Profile profile{
        .name = "Supabase",
        .secrecy = supabaseSecrecy(),
        .twin = supabaseTwinAllowances(),
        .baseline = supabaseBaseline(),
        .objectStore = supabaseObjectStore(),
    };
    return profile;
}

const Profile& detect(const catalog::Snapshot& snapshot)
{
    return detect([&](const std::string& role) { return snapshot.hasSuperuser(role); });
}

const Profile& detect(const std::function<bool(const std::string& role)>& isSuperuser)
{
    return isSuperuser("supabase_admin") ? supabase() : plainPostgres();
}

} // namespace countersign::profile
