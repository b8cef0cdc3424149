#pragma once

#include "postgres/Backend.h"

#include <map>
#include <set>

namespace countersign::twin {

/// A stand-in that is asked for an answer puts its extension's name here.
inline constexpr std::string_view askedStandInSetting = "countersign_twin.asked_stand_in";

/// What the twin imitates of the platform that hosts a target. Empty for plain PostgreSQL.
struct Platform {
    struct StandIn {
        std::string version;
        /// Quoted.
        std::string schema;
        /// Makes its members.
        std::string script;
        /// As in Missing.
        std::set<std::string> handOvers;
        std::set<std::string> answerers;
    };

    /// By extension.
    std::map<std::string, StandIn> standIns;
    /// Extensions that would get a stand-in if the target had them.
    std::set<std::string> absentStandIns;
    /// Those that the twin leaves out.
    std::set<std::string> eventTriggers;
    /// For lending.sql, which tables a role may treat as its own, and who owns them.
    std::string tableGrants;
    std::set<std::string> grantedOwners;
    /// The untrusted extensions that a lesser login may create, where the platform says.
    std::optional<std::set<std::string>> privilegedExtensions;
};

/// Only reads. The backend must be in a transaction, with an empty search path. Throws what it throws.
Platform readPlatform(postgres::Backend& target);

} // namespace countersign::twin
