#pragma once

#include "model/Request.h"

#include <string_view>

namespace countersign::model {

enum class GapKind {
    /// An unknown from a request's review.
    Review,
    /// A fault or an unknown that a schema change around the gate brought. The finding tells which.
    Drift,
    /// What an agent asks the operator. The finding's message is the agent's own words.
    Question,
};

/// Something that could not be verified, or that broke unreviewed, and that no one has dealt with yet.
struct Gap {
    std::string id;
    std::string target;
    GapKind kind = GapKind::Review;
    /// This and the next three are from the last time that it was seen.
    Finding finding;
    /// Only for a review.
    RequestId request;
    /// For drift: unified-diff text.
    std::string diff;
    std::optional<RuleOffer> offer;
    /// Of the rules file that the offer would be added to. Empty where the target has none.
    std::string rulesSha256;
    /// A rule for its relation will close it, or, where it names none, a sound rules file.
    bool awaitsRule = false;
    os::Time firstSeen;
    os::Time lastSeen;
    std::int64_t count = 1;
    /// Who asked. Only for a question.
    std::string agent{};

    bool operator==(const Gap&) const = default;
};

enum class GapClosure {
    /// A rule covers it.
    Covered,
    Dismissed,
    /// A later check of the whole target no longer finds the fault.
    Mended,
    /// An approver has answered the question.
    Answered,
};

std::string_view nameOf(GapKind value);
std::string_view nameOf(GapClosure value);

} // namespace countersign::model
