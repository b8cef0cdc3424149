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
    };
    return profile;
}

const Profile& detect(const catalog::Snapshot& snapshot)
{
    return snapshot.hasSuperuser("supabase_admin") ? supabase() : plainPostgres();
}

} // namespace countersign::profile
