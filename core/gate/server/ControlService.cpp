#include "server/ControlService.h"

#include "config/Inventory.h"
#include "control/Separation.h"
#include "ledger/Export.h"
#include "os/Process.h"
#include "oversight/Digest.h"
#include "server/AccessService.h"
#include "server/ActService.h"
#include "server/AuditService.h"
#include "server/Freezing.h"

#include <algorithm>

namespace countersign::server {
namespace {

auto replyingTo(const control::Call& call, const ControlService::Respond& respond)
{
    return [serial = call.serial, respond](control::ReplyBody body) {
        respond(control::encode(control::Reply{serial, std::move(body)}));
    };
}

} // namespace

ControlService::ControlService(queue::Queue& queue, oversight::GapRegister& gaps, ControlServer::Options options)
    : m_queue(queue)
    , m_gaps(gaps)
    , m_options(std::move(options))
    , m_reader(m_options.ledger)
{
}

void ControlService::serve(const control::Call& call, const Respond& respond)
{
    if (const auto* page = std::get_if<control::ListHistory>(&call.body)) {
        answerAside(call.serial, history(*page), respond);
    } else if (const auto* get = std::get_if<control::GetRequest>(&call.body)) {
        answerAside(call.serial, request(get->id), respond);
    } else if (const auto* attest = std::get_if<control::Attest>(&call.body); attest && m_options.audit) {
        answerAside(
            call.serial, [this, asked = *attest] { return m_options.audit->attest(asked); }, respond);
    } else if (const auto* query = std::get_if<model::ExportQuery>(&call.body)) {
        answerAside(call.serial, std::bind_front(ledger::exportPage, m_options.ledger, *query), respond);
    } else if (const auto* decision = std::get_if<control::Decide>(&call.body)) {
        decide(call.serial, *decision, respond);
    } else if (const auto* act = std::get_if<control::Perform>(&call.body); act && m_options.acts) {
        m_options.acts->perform(act->receipt, replyingTo(call, respond));
    } else if (std::holds_alternative<control::ListGaps>(call.body)) {
        answerAside(
            call.serial, [list = control::GapList{m_gaps.gaps()}] { return control::ReplyBody(list); }, respond);
    } else if (const auto* period = std::get_if<control::GetDigest>(&call.body)) {
        answerAside(call.serial, digest(period->since), respond);
    } else if (std::holds_alternative<control::DescribeInstallation>(call.body) && m_options.config) {
        answerAside(call.serial, installation(), respond);
    } else if (std::holds_alternative<control::ListFreezes>(call.body)) {
        respond(control::encode(control::Reply{call.serial, freezeListOf(m_queue)}));
    } else if (std::holds_alternative<control::Hello>(call.body)) {
        respond(control::encode(control::Reply{call.serial, gateInfo()}));
    } else if (std::holds_alternative<control::ListPending>(call.body) ||
               std::holds_alternative<control::Subscribe>(call.body)) {
        respond(control::encode(control::Reply{call.serial, undecided()}));
    } else if (!m_history.serve(call, respond)) {
        serveAccess(call, respond);
    }
}

void ControlService::serveAccess(const control::Call& call, const Respond& respond) const
{
    const auto answer = replyingTo(call, respond);
    if (m_options.access == nullptr || !m_options.access->serve(call.body, answer)) {
        answer(control::Failure{control::Failure::Cause::BadCall, "This gate does not serve that call."});
    }
}

void ControlService::answerAside(std::uint64_t serial, Answer answer, Respond respond)
{
    m_thread.post(
        [serial, answer = std::move(answer), respond = std::move(respond)] { respond(frameOf(serial, answer)); });
}

void ControlService::decide(std::uint64_t serial, const control::Decide& call, const Respond& respond)
{
    m_queue.decide(call.id, call.receipt, [serial, respond](const queue::DecisionResult& result) {
        control::Reply reply{serial};
        if (const auto* acceptance = std::get_if<queue::Acceptance>(&result)) {
            reply.body = control::Accepted{acceptance->approver, acceptance->summary};
        } else {
            reply.body = std::get<signing::Refusal>(result);
        }
        respond(control::encode(reply));
    });
}

control::GateInfo ControlService::gateInfo() const
{
    return {.version = m_options.version,
            .key = m_options.key,
            .approvers = m_queue.approvers(),
            .approversFile = m_queue.approversFile(),
            .ledgerFile = m_options.ledger,
            .targets = m_options.access != nullptr ? m_options.access->targets() : std::vector<control::TargetInfo>(),
            .describesInstallation = m_options.config != nullptr};
}

control::RequestList ControlService::undecided() const
{
    auto requests = m_queue.summaries();
    std::erase_if(requests, [](const auto& summary) { return !model::isUndecided(summary.state); });
    return {std::move(requests)};
}

Answer ControlService::installation() const
{
    return [file = m_options.configFile, inForce = *m_options.config]() -> control::ReplyBody {
        model::Installation described = config::inventoryOf(file, inForce);
        described.process = control::describeThisProcess(inForce.stateDir);
        described.files.push_back({model::GateFile::Kind::Program, os::thisProgram()});
        return described;
    };
}

Answer ControlService::history(const control::ListHistory& page) const
{
    return [this, page, live = m_queue.summaries()]() -> control::ReplyBody {
        const auto limit = std::clamp<std::size_t>(page.limit, 1, control::maxPageSize);
        control::RequestList list{m_reader.history(limit + 1, page.before)};
        list.hasMore = list.requests.size() > limit;
        list.requests.resize(std::min(list.requests.size(), limit));
        // Only the queue knows who is waiting.
        for (auto& summary : list.requests) {
            const auto found = std::ranges::find(live, summary.id, &model::RequestSummary::id);
            if (found != live.end() && !model::isFinal(summary.state)) {
                summary = *found;
            }
        }
        return list;
    };
}

Answer ControlService::request(const model::RequestId& id) const
{
    return [this, id, live = m_queue.record(id)]() -> control::ReplyBody {
        if (auto record = live ? live->whole() : m_reader.record(id)) {
            return std::move(*record);
        }
        return control::Failure{control::Failure::Cause::NotFound, "This gate has no request with that id."};
    };
}

Answer ControlService::digest(std::optional<os::Time> since) const
{
    return [this, since, gaps = m_gaps.gaps()]() mutable -> control::ReplyBody {
        const os::Time now = os::now();
        return oversight::compileDigest(m_reader, std::move(gaps), since.value_or(now - oversight::usualDigestPeriod),
                                        now);
    };
}

} // namespace countersign::server
