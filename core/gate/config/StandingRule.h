#pragma once

#include "model/Evidence.h"

#include <set>

namespace countersign::config {

/// Leave to change the rows of one relation in one way.
struct Permission {
    /// Both as the catalog has them, without quotes.
    std::string schema;
    std::string relation;
    model::RowAction action = model::RowAction::Insert;

    auto operator<=>(const Permission&) const = default;
};

/// A table `[standing_rules.NAME]`, or what a target's `migration_bookkeeping` stands for.
struct StandingRule {
    std::string name;
    std::vector<std::string> agents;
    std::vector<std::string> targets;
    std::set<Permission> permissions;
    /// For all its permissions together.
    std::int64_t maxRows = 0;
    /// It also passes the statements by which a tool makes sure of a history table that is there already.
    bool isBookkeeping = false;

    bool operator==(const StandingRule&) const = default;
};

} // namespace countersign::config
