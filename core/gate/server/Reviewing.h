#pragma once

#include "server/Services.h"

namespace countersign::server {

using Reviewed = std::function<void(model::Evidence)>;

/// A review for the caller to run on a worker. It hands over its evidence whatever happens.
session::BackendJob reviewJob(const Services& services, const Target& target, review::Subject subject, Reviewed done);

/// Runs that review on a connection of the gate's own.
void startReview(Services& services, const Target& target, review::Subject subject, Reviewed done);

/// Hands a request its evidence, from any thread.
Reviewed completerOf(Services& services, const model::RequestId& id);

/// Reviews the subject again after its session has ended, on the target as it is then configured.
queue::Reviewer lastingReviewer(Services& services, review::Subject subject);

} // namespace countersign::server
