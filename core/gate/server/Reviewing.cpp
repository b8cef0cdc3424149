#include "server/Reviewing.h"

#include "config/Lookups.h"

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
auto reviewing(const Services& services, const ReviewOrder& order, Reviewed done)
{
    return [subject = order.subject, twin = order.target.twin, rules = order.accessRules, finished = std::move(done),
            stop = services.stopping, way = order.target.rightOfWay](const auto& withBackend) {
        auto reviewed = *subject;
        reviewed.twin = twin;
        reviewed.accessRules = rules;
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

/// A worker encodes and hashes the request, which for a large one would stall every connection.
void fixBytes(Services& services, std::shared_ptr<const model::Request> unreviewed, model::Evidence evidence)
{
    services.workers.parsing.post(
        [&services, post = services.networkThread, request = std::move(unreviewed), found = std::move(evidence)] {
            try {
                post([&services, document = queue::documentOf(*request, found)] {
                    const auto& reviewed = document.request();
                    if (services.queue.completeReview(document)) {
                        services.gaps.noteReview(reviewed.target.name, reviewed.id, reviewed.evidence.access);
                    }
                });
            } catch (const std::exception& error) {
                post([&services, id = request->id,
                      why = fmt::format("It could not be encoded: {}. Nothing ran.", error.what())] {
                    services.queue.recall(id, why, [] {});
                });
            }
        });
}

} // namespace

session::BackendJob reviewJob(const Services& services, const ReviewOrder& order, Reviewed done)
{
    return [run = reviewing(services, order, std::move(done))](postgres::Backend& backend) {
        run([&](const session::BackendJob& job) { job(backend); });
    };
}

void startReview(Services& services, const ReviewOrder& order, Reviewed done)
{
    services.workers.reviewing.post(
        [run = reviewing(services, order, std::move(done)), connections = order.target.connections] {
            run([&](const session::BackendJob& job) { connections->read(job); });
        });
}

Reviewed completerOf(Services& services, const model::RequestId& id)
{
    return [id, &services, post = services.networkThread](model::Evidence evidence) {
        post([&services, id, found = std::move(evidence)]() mutable {
            if (auto request = services.queue.unreviewed(id)) {
                fixBytes(services, std::move(request), namingRuleSavers(std::move(found), services, id));
            }
        });
    };
}

queue::Reviewer lastingReviewer(Services& services, session::SubjectPointer subject)
{
    return [&services, kept = std::move(subject)](const model::RequestId& id) {
        // The queue ends the requests of a target that is no longer configured.
        const auto& name = kept->request.target.name;
        startReview(services, {kept, services.targets.at(name), config::rulesFileOf(services.config, name)},
                    completerOf(services, id));
    };
}

} // namespace countersign::server
