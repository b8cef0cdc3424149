#include "server/Reviewing.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::server {
namespace {

model::Evidence evidenceOfFailedReview(std::string_view cause)
{
    const auto note = fmt::format("The review failed, so nothing about this request has been checked: {}", cause);
    return {{.notes = {note}}, {.summary = "the review failed", .findings = {{model::FindingKind::Gap, note}}}};
}

bool mayNeedTwin(const review::StatementFacts& facts)
{
    return facts.mayChangeSchema() || facts.classification.statementClass == model::StatementClass::Opaque;
}

/// One approver can change the rules alone, so the others must learn of it where they read the verdict.
model::Evidence namingRuleSavers(model::Evidence evidence, const Services& services, const model::RequestId& id)
{
    if (const auto savers = services.ruleSavers.find(id); savers != services.ruleSavers.end()) {
        auto& summary = evidence.access.summary;
        summary += fmt::format("{}{} saved rules for this request", summary.empty() ? "" : "; ",
                               fmt::join(savers->second, " and "));
    }
    return evidence;
}

/// The result takes the means of running a job on a backend, which may throw as well.
auto reviewing(const Services& services, const Target& target, review::Subject subject, Reviewed done)
{
    subject.twin = target.twin;
    return [reviewed = std::move(subject), finished = std::move(done), stop = services.stopping,
            way = target.rightOfWay](const auto& withBackend) {
        const auto claim = std::ranges::any_of(reviewed.statements, mayNeedTwin) ? way->claim() : nullptr;
        model::Evidence evidence;
        try {
            withBackend([&](postgres::Backend& backend) { evidence = review::review(reviewed, backend, stop); });
        } catch (const std::exception& error) {
            evidence = evidenceOfFailedReview(error.what());
        }
        finished(std::move(evidence));
    };
}

} // namespace

session::BackendJob reviewJob(const Services& services, const Target& target, review::Subject subject, Reviewed done)
{
    return [run = reviewing(services, target, std::move(subject), std::move(done))](postgres::Backend& backend) {
        run([&](const session::BackendJob& job) { job(backend); });
    };
}

void startReview(Services& services, const Target& target, review::Subject subject, Reviewed done)
{
    services.workers.reviewing.post(
        [run = reviewing(services, target, std::move(subject), std::move(done)), connections = target.connections] {
            run([&](const session::BackendJob& job) { connections->read(job); });
        });
}

Reviewed completerOf(Services& services, const model::RequestId& id)
{
    return [id, &services, post = services.networkThread](model::Evidence evidence) {
        post([&services, id, found = std::move(evidence)] {
            if (services.queue.completeReview(id, namingRuleSavers(found, services, id))) {
                services.gaps.noteReview(services.queue.record(id).value().summary.target, id, found.access);
            }
        });
    };
}

queue::Reviewer lastingReviewer(Services& services, review::Subject subject)
{
    return [&services, kept = std::move(subject)](const model::RequestId& id) {
        // The queue ends the requests of a target that is no longer configured.
        const auto& name = kept.request.target.name;
        auto fresh = kept;
        fresh.accessRules = services.config.targets.at(name).accessRules.value_or("");
        startReview(services, services.targets.at(name), std::move(fresh), completerOf(services, id));
    };
}

} // namespace countersign::server
