#pragma once

#include "model/Gap.h"
#include "model/RequestRecord.h"

namespace countersign::model {

/// One approval of a request that violates the access rules.
struct Override {
    RequestSummary request;
    std::string approver;
    /// As it was signed.
    std::string reason;
    os::Time time;
    /// The leaks and lockouts.
    std::vector<Finding> faults;

    bool operator==(const Override&) const = default;
};

/// What deserves a second look. Each list is newest first.
struct Digest {
    os::Time since;
    os::Time until;
    /// All that are open, however old.
    std::vector<Gap> gaps;
    std::vector<Override> overrides;
    /// Those that ended undecided in the period, and those that are still waiting.
    std::vector<RequestSummary> unanswered;

    bool operator==(const Digest&) const = default;
};

} // namespace countersign::model
