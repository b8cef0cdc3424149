#include "server/AgentDesk.h"

#include "access/Check.h"
#include "access/advice/Explanations.h"
#include "config/Lookups.h"
#include "ledger/Reader.h"
#include "model/AgentAnswers.h"
#include "model/Encoding.h"
#include "server/Unattended.h"
#include "session/CallErrors.h"
#include "session/Errors.h"

#include <spdlog/spdlog.h>

#include <algorithm>

namespace countersign::server {
namespace {

using DeskReply = session::Desk::Reply;

constexpr std::size_t mostOpenQuestions = 10;

/// What an agent may see: its own, on the targets that it may still reach.
class AgentScope {
public:
    AgentScope(const config::Config& config, std::string agent)
        : m_agent(std::move(agent))
    {
        if (const auto found = config.agents.find(m_agent); found != config.agents.end()) {
            m_targets.insert(found->second.targets.begin(), found->second.targets.end());
        }
    }

    [[nodiscard]] bool covers(const auto& item) const
    {
        return item.agent == m_agent && m_targets.contains(item.target);
    }

private:
    std::string m_agent;
    std::set<std::string> m_targets;
};

void replyFrom(os::WorkerPool& workers, std::string_view source, std::function<DeskReply()> work,
               session::Desk::Respond respond)
{
    workers.post([source, read = std::move(work), done = std::move(respond)] {
        try {
            done(read());
        } catch (const ledger::LedgerError& error) {
            // The cause names the gate's own files.
            spdlog::error("Could not read the ledger for an agent: {}", error.what());
            done(session::errors::unreadable(source, "the gate's log has the cause"));
        } catch (const std::exception& error) {
            done(session::errors::unreadable(source, error.what()));
        }
    });
}

model::RequestStatus statusOf(const model::RequestRecord& record)
{
    const auto& summary = record.summary;
    const auto request = record.document ? std::optional(model::decodeRequest(*record.document)) : std::nullopt;
    return {.id = summary.id,
            .state = summary.state,
            .statementClass = summary.statementClass,
            .created = summary.created,
            .expires = summary.expires,
            .isUnattended = request ? request->isUnattended : summary.isUnattended,
            .supersededBy = record.outcome ? record.outcome->supersededBy : std::nullopt,
            .request = request,
            .outcome = record.outcome};
}

model::Question questionOf(const ledger::GapRecord& record)
{
    model::Question question{
        .id = record.gap.id, .question = record.gap.finding.message, .asked = record.gap.firstSeen};
    if (record.closure && record.closure->why == model::GapClosure::Answered) {
        question.state = model::QuestionState::Answered;
        question.answer = record.closure->reason;
    } else if (record.closure) {
        question.state = model::QuestionState::Dismissed;
    }
    return question;
}

void reportRequest(Services& services, const std::string& agent, const model::RequestId& id,
                   session::Desk::Respond respond)
{
    auto work = [id, scope = AgentScope(services.config, agent), live = services.queue.record(id),
                 file = services.ledger.path()]() -> DeskReply {
        const auto record = live ? live->whole() : ledger::Reader(file).record(id);
        if (!record || !scope.covers(record->summary)) {
            return session::errors::unknownRequest();
        }
        return model::encode(statusOf(*record));
    };
    replyFrom(services.workers.probing, "its ledger", std::move(work), std::move(respond));
}

} // namespace

AgentDesk::AgentDesk(Services& services, session::Identity identity)
    : m_services(services)
    , m_identity(std::move(identity))
{
}

void AgentDesk::request(const model::RequestId& id, Respond respond)
{
    reportRequest(m_services, m_identity.user, id, std::move(respond));
}

std::shared_ptr<void> AgentDesk::submit(std::string sql, const wire::Parameters& settings, Respond respond)
{
    if (const auto limit = m_services.config.limits.connections; m_services.admitted >= limit) {
        respond(session::errors::noConnectionToSubmit(limit));
        return nullptr;
    }
    auto identity = m_identity;
    identity.settings.insert(identity.settings.end(), settings.begin(), settings.end());
    auto report = [&services = m_services, agent = m_identity.user, done = std::move(respond)](Errand::Result result) {
        if (result.request) {
            reportRequest(services, agent, *result.request, done);
        } else if (result.error) {
            // Whatever ended the errand's connection, the client's own goes on.
            using Field = wire::Diagnostic::Field;
            done(result.error->set(Field::LocalSeverity, "ERROR").set(Field::Severity, "ERROR"));
        } else {
            done(model::encode(model::RequestStatus{.state = model::RequestState::Succeeded}));
        }
    };
    return submitUnattended(m_services, {std::move(identity), std::move(sql)}, std::move(report));
}

void AgentDesk::withdraw(const model::RequestId& id, Respond respond)
{
    auto report = [&services = m_services, agent = m_identity.user, id, done = std::move(respond)] {
        reportRequest(services, agent, id, done);
    };
    const auto record = m_services.queue.record(id);
    if (record && AgentScope(m_services.config, m_identity.user).covers(record->summary)) {
        m_services.queue.recall(id, "Its agent withdrew it. Nothing ran.", std::move(report));
    } else {
        report();
    }
}

void AgentDesk::rules(Respond respond)
{
    auto work = [path = rulesFile()]() -> DeskReply {
        const auto file = review::rulesAt(path);
        if (file.mistake && file.sha256.empty()) {
            return session::errors::unreadable("the access rules", file.describe(*file.mistake));
        }
        return model::encode(file.exists() ? model::RulesText{file.text, file.sha256} : model::RulesText{});
    };
    replyFrom(m_services.workers.probing, "the access rules", std::move(work), std::move(respond));
}

void AgentDesk::advisors(model::LintCategory category, Respond respond)
{
    auto work = [category, path = rulesFile(),
                 connections = m_services.targets.at(m_identity.database).connections]() -> DeskReply {
        std::vector<model::AdvisorLint> lints;
        connections->read([&](postgres::Backend& target) {
            for (const auto& finding : access::adviseOnTarget(review::rulesAt(path), target)) {
                if (finding.lint && finding.lint->category == category) {
                    lints.push_back(access::explain(finding));
                }
            }
        });
        return model::encode(lints);
    };
    replyFrom(m_services.workers.reviewing, "the target's catalog", std::move(work), std::move(respond));
}

void AgentDesk::ask(const std::string& question, Respond respond)
{
    if (const auto gap = m_services.gaps.ask(m_identity.database, m_identity.user, question, mostOpenQuestions)) {
        m_services.gaps.whenRecorded(gap->id, [asked = questionOf({.gap = *gap}), respond](bool isRecorded) {
            respond(isRecorded ? DeskReply(model::encode(asked))
                               : session::errors::unrecorded("its log has the cause"));
        });
    } else {
        respond(session::errors::tooManyQuestions(mostOpenQuestions));
    }
}

void AgentDesk::question(const std::string& id, Respond respond)
{
    auto work = [id, scope = AgentScope(m_services.config, m_identity.user), live = m_services.gaps.question(id),
                 file = m_services.ledger.path()]() -> DeskReply {
        const auto record = live ? live : ledger::Reader(file).gap(id);
        if (!record || !scope.covers(record->gap)) {
            return session::errors::unknownQuestion();
        }
        return model::encode(questionOf(*record));
    };
    replyFrom(m_services.workers.probing, "its ledger", std::move(work), std::move(respond));
}

std::filesystem::path AgentDesk::rulesFile() const
{
    return config::rulesFileOf(m_services.config, m_identity.database);
}

} // namespace countersign::server
