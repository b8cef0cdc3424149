#pragma once

#include <set>
#include <string>

namespace countersign::profile {

/// What holds for the platform's own schemas until the operator's rules say otherwise. Objects are `schema.name`.
struct Baseline {
    /// Their relations are closed to every persona, apart from the two kinds below.
    std::set<std::string> schemas;
    /// Tables that a project opens with policies of its own, so that only it can say what is meant.
    std::set<std::string> configurable;
    /// Tables and functions that the platform grants to the personas' roles in every project, and its API does not
    /// serve.
    std::set<std::string> plumbing;
};

Baseline supabaseBaseline();

} // namespace countersign::profile
