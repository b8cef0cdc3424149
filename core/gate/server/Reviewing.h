#pragma once

#include "server/Services.h"
#include "session/Host.h"

namespace countersign::server {

using Reviewed = std::function<void(model::Evidence)>;

/// What a review goes by: the subject, and what its target has at this moment.
struct ReviewOrder {
    session::SubjectPointer subject;
    const Target& target;
    std::filesystem::path accessRules;
};

/// A review for the caller to run on a worker. It hands over its evidence whatever happens.
session::BackendJob reviewJob(const Services& services, const ReviewOrder& order, Reviewed done);

/// Runs that review on a connection of the gate's own.
void startReview(Services& services, const ReviewOrder& order, Reviewed done);

/// Hands a request its evidence, from any thread.
Reviewed completerOf(Services& services, const model::RequestId& id);

/// Reviews the subject again after its session has ended, on the target as it is then configured.
queue::Reviewer lastingReviewer(Services& services, session::SubjectPointer subject);

} // namespace countersign::server
