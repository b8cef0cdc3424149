#pragma once

#include "profile/Baseline.h"
#include "profile/ObjectStore.h"
#include "profile/Secrecy.h"
#include "profile/TwinAllowances.h"

#include <functional>

namespace countersign::catalog {
class Snapshot;
}

namespace countersign::profile {

/// What is particular to the platform that hosts a target. General code consults it, and names no platform itself.
struct Profile {
    std::string name;
    Secrecy secrecy;
    TwinAllowances twin;
    Baseline baseline;
    std::optional<ObjectStore> objectStore;
};

/// These live as long as the program.
const Profile& plainPostgres();
const Profile& supabase();

/// Goes only by what takes a superuser to change, so that no statement of a lesser login can choose the profile.
const Profile& detect(const catalog::Snapshot& snapshot);
const Profile& detect(const std::function<bool(const std::string& role)>& isSuperuser);

} // namespace countersign::profile
