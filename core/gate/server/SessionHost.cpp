#include "server/SessionHost.h"

#include "config/StandingRules.h"
#include "embedded/server.h"
#include "server/Reviewing.h"
#include "session/Errors.h"
#include "sql/Redaction.h"

#include <spdlog/spdlog.h>

namespace countersign::server {
namespace {

wire::Diagnostic errorFor(const model::RequestId& id, const queue::Refusal& refusal)
{
    namespace errors = session::errors;
    switch (refusal.kind) {
    case queue::Refusal::Kind::Rejected:
        return errors::rejected(id, refusal.detail, refusal.findings);
    case queue::Refusal::Kind::Expired:
        return errors::expired(id);
    case queue::Refusal::Kind::Withdrawn:
        return errors::withdrawn(id, refusal.detail);
    case queue::Refusal::Kind::Frozen:
        return errors::frozen(refusal.detail,
                              id.empty() ? "" : fmt::format("Request {} was withdrawn. Nothing ran.", id));
    case queue::Refusal::Kind::TooMany:
        return errors::tooManyRequests(refusal.detail);
    case queue::Refusal::Kind::Unrecorded:
        break;
    }
    return errors::unrecorded(refusal.detail);
}

} // namespace

SessionHost::SessionHost(Services& services, const session::Identity& identity, const Upstream& upstream,
                         os::Executor executor)
    : m_services(services)
    , m_target(services.targets.at(identity.database))
    , m_canceller(upstream.canceller())
    , m_executor(std::move(executor))
    , m_terms{.gate = services.key.fingerprint(),
              .agent = {identity.user, identity.application},
              .target = {.name = identity.database,
                         .host = upstream.host(),
                         .port = upstream.port(),
                         .project = m_target.project}}
    , m_desk(services, identity)
{
    reconfigure();
}

void SessionHost::reconfigure()
{
    const auto& config = m_services.config;
    const auto& target = config.targets.at(m_terms.target.name);
    ++m_terms.revision;
    m_terms.target.environment = target.environment;
    // A run must see each of its writes, those that the mode would pass included.
    m_terms.mode = m_terms.runPass.run && target.mode == model::Mode::Write ? model::Mode::Strict : target.mode;
    m_terms.trustedFunctions = target.trustedFunctions;
    m_terms.sensitive = target.sensitive;
    m_terms.notSensitive = target.notSensitive;
    m_terms.holdTimeout = config.holdTimeout;
    m_terms.lockTimeout = config.lockTimeout;
    m_terms.limits = config.limits;
    m_terms.recordsReadsInFull = target.recordsReadsInFull && !m_terms.runPass.isRehearsal;
    m_terms.accessRules = target.accessRules.value_or("");
    m_terms.standingRules = config::standingRulesFor(config, m_terms.agent.name, m_terms.target.name);
}

void SessionHost::follow(const RunRoute& route)
{
    m_terms.runPass = route.pass;
    if (route.clone) {
        m_target = *route.clone;
    }
    reconfigure();
}

std::optional<std::string> SessionHost::whyFrozen() const
{
    return m_services.queue.freezes().whyFrozen(m_terms.agent.name);
}

std::chrono::steady_clock::time_point SessionHost::now() const
{
    return std::chrono::steady_clock::now();
}

void SessionHost::offload(session::Lane lane, os::Job job)
{
    auto& workers = m_services.workers;
    switch (lane) {
    case session::Lane::Parsing:
        return workers.parsing.post(std::move(job));
    case session::Lane::Probing:
        return workers.probing.post(std::move(job));
    case session::Lane::Reviewing:
        return workers.reviewing.post(std::move(job));
    }
}

session::Redactor redactorOf(const Services& services)
{
    return [&key = services.key](std::string_view text) {
        return sql::redactPasswords(text, [&](std::string_view secret) {
            return std::string(session::redactionMark) + key.keyedDigest(secret);
        });
    };
}

session::SharedCatalog SessionHost::catalog() const
{
    return m_target.catalog->get();
}

void SessionHost::refreshCatalog(std::function<void(session::Trouble)> done)
{
    m_target.catalog->refresh(std::move(done));
}

void SessionHost::invalidateCatalog()
{
    m_target.catalog->invalidate();
    if (m_target.twin) {
        m_target.twin->refresh();
    }
}

void SessionHost::recordWrite(std::vector<model::Statement> statements, std::vector<std::string> rules,
                              std::function<void(session::Trouble)> durable)
{
    m_services.ledger.append(
        ledger::WritePassed{m_terms.agent, m_terms.target.name, std::move(statements), std::move(rules)},
        std::move(durable));
}

void SessionHost::recordRead(std::vector<model::Statement> statements, std::function<void(session::Trouble)> durable)
{
    m_services.ledger.append(ledger::ReadPassed{m_terms.agent, m_terms.target.name, std::move(statements)},
                             std::move(durable));
}

void SessionHost::countRead(const std::string& shape)
{
    if (!m_terms.runPass.isRehearsal) {
        m_services.reads.count(m_terms.agent.name, m_terms.target.name, shape);
    }
}

void SessionHost::recordRefusal(std::vector<model::Statement> statements, const wire::Diagnostic& error)
{
    // The message may pass on one of the server's, which can quote the statement.
    m_services.ledger.append(ledger::StatementRefused{m_terms.agent, m_terms.target.name, std::move(statements),
                                                      redactor()(error.message())});
}

std::variant<session::Admission, wire::Diagnostic> SessionHost::open(const session::SubjectPointer& subject,
                                                                     std::function<void(session::Ruling)> ruled,
                                                                     session::Superseded superseded)
{
    const auto id = std::make_shared<model::RequestId>();
    queue::Waiter waiter{
        .approved = ruled,
        .refused = [ruled, id](const queue::Refusal& refusal) { ruled(errorFor(*id, refusal)); },
        .superseded = [superseded, id](const model::RequestId& successor) { superseded(*id = successor); }};
    const auto result = enqueue(subject, std::move(waiter));
    if (const auto* refusal = std::get_if<queue::Refusal>(&result)) {
        auto error = errorFor(*id, *refusal);
        recordRefusal(subject->request.statements, error);
        return error;
    }
    const auto& admission = std::get<queue::Admission>(result);
    *id = admission.id;
    return session::Admission{admission.id, admission.needsReview};
}

SessionHost::Queued SessionHost::enqueue(const session::SubjectPointer& subject, queue::Waiter waiter)
{
    return m_services.queue.open(subject->request, std::move(waiter), lastingReviewer(m_services, subject));
}

void SessionHost::whenOpened(const model::RequestId& id, std::function<void(bool)> done)
{
    m_services.queue.whenOpened(id, std::move(done));
}

void SessionHost::review(session::SubjectPointer subject, std::function<void(model::Evidence)> done)
{
    startReview(m_services, {std::move(subject), m_target, m_terms.accessRules}, std::move(done));
}

session::BackendJob SessionHost::reviewer(session::SubjectPointer subject, std::function<void(model::Evidence)> done)
{
    return reviewJob(m_services, {std::move(subject), m_target, m_terms.accessRules}, std::move(done));
}

std::function<void(model::Evidence)> SessionHost::completer(const model::RequestId& id)
{
    return completerOf(m_services, id);
}

void SessionHost::leave(const model::RequestId& id)
{
    m_services.queue.leave(id);
}

void SessionHost::withdraw(const model::RequestId& id, std::string reason)
{
    m_services.queue.withdraw(id, std::move(reason));
}

void SessionHost::finish(const model::RequestId& id, model::Outcome outcome, os::Job recorded)
{
    m_services.queue.finish(id, std::move(outcome), std::move(recorded));
}

void SessionHost::cancelOnTarget(os::Job done)
{
    m_services.workers.watching.post([cancel = m_canceller, finished = std::move(done)] {
        cancel();
        finished();
    });
}

void SessionHost::checkBlocking(int processId, std::function<void(session::Blocking)> done)
{
    m_services.workers.watching.post([processId, finished = std::move(done), connections = m_target.connections,
                                      patience = m_services.config.blockingTimeout] {
        auto blocking = session::Blocking::Nothing;
        try {
            const auto check = [&](postgres::Backend& target) {
                target.query("SET LOCAL search_path = pg_catalog");
                const auto row =
                    target
                        .query(embedded::server::blocking, {std::to_string(processId), std::to_string(patience.count()),
                                                            connections->applicationName()})
                        .rows.at(0);
                if (row[0] == "t") {
                    blocking = row[1] == "t" ? session::Blocking::ByAdvisoryLock : session::Blocking::ByLock;
                }
            };
            connections->read(check, ConnectionBudget::Use::LockCheck);
        } catch (const std::exception& error) {
            spdlog::warn("Could not tell whether a held transaction blocks others: {}", error.what());
            blocking = session::Blocking::Unknown;
        }
        finished(blocking);
    });
}

} // namespace countersign::server
