#pragma once

#include "catalog/Objects.h"

#include <set>
#include <string>

namespace countersign::catalog {
class Snapshot;
}

namespace countersign::profile {

/// Where a platform differs from the stock PostgreSQL that the twin runs.
struct TwinAllowances {
    /// Extensions that the twin imitates, by objects of the same shape that do nothing.
    std::set<std::string> standIns;
    /// Those of their functions that only hand work over, and return no more than a token for it. As `schema.name`.
    std::set<std::string> handOvers;
    /// Where the platform keeps the functions of its own event triggers.
    std::set<std::string> eventTriggerSchemas;
    /// Settings of the target, each a JSON object that lists tables by role. The role may manage their policies, or
    /// drop their triggers, without owning them.
    std::string policyGrantsSetting;
    std::string triggerGrantsSetting;
    /// A setting that lists the untrusted extensions that a lesser login may create.
    std::string extensionsSetting;

    /// Whether it only keeps the platform's services informed, and is out of a lesser login's reach.
    [[nodiscard]] bool isPlatforms(const catalog::EventTrigger& trigger, const catalog::Snapshot& snapshot) const;
};

TwinAllowances supabaseTwinAllowances();

} // namespace countersign::profile
