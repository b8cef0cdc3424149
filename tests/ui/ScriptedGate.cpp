#include "ScriptedGate.h"

#include "signing/VerifiedAct.h"

#include <QLocalSocket>

namespace countersign::test {

ScriptedGate::ScriptedGate()
    : m_info{"0", m_gateKey.publicKey(),        {{"alice", m_key.publicKey()}}, "/etc/countersign/allowed_signers",
             "",  {{"app", "production", true}}}
{
    start();
}

void ScriptedGate::start()
{
    m_server = std::make_unique<QLocalServer>();
    QObject::connect(m_server.get(), &QLocalServer::newConnection,
                     [this] { serve(m_server->nextPendingConnection()); });
    if (!m_server->listen(socket().c_str())) {
        throw std::runtime_error(m_server->errorString().toStdString());
    }
}

void ScriptedGate::stop()
{
    m_server.reset();
}

void ScriptedGate::serve(QLocalSocket* client)
{
    QObject::connect(client, &QLocalSocket::readyRead, [this, client] {
        while (client->canReadLine()) {
            const control::Call call = control::decodeCall(client->readLine().trimmed().toStdString());
            if (std::holds_alternative<control::CheckTarget>(call.body)) {
                m_check = call.serial;
            } else {
                client->write(control::encode(control::Reply{call.serial, answer(call.body)}).c_str());
            }
        }
    });
}

model::RequestId ScriptedGate::hold(model::Request request, model::RequestState state)
{
    request.gate = m_info.key.fingerprint();
    model::RequestRecord held{{request.id, state, request.statementClass, request.created, request.expires,
                               request.agent.name, request.target.name, request.target.environment,
                               request.statements.front().sql.substr(0, 200)}};
    held.summary.isAwaited = true;
    if (state != model::RequestState::Reviewing) {
        held.summary.verdict = request.evidence.access.verdict;
        held.document = model::encode(request);
    }
    std::erase_if(m_records, [&](const auto& other) { return other.summary.id == request.id; });
    m_records.insert(m_records.begin(), held);
    announce(request.id);
    return request.id;
}

model::RequestRecord& ScriptedGate::record(const model::RequestId& id)
{
    return *std::ranges::find_if(m_records, [&](const auto& held) { return held.summary.id == id; });
}

void ScriptedGate::broadcast(const control::Reply& reply)
{
    for (QLocalSocket* client : m_server ? m_server->findChildren<QLocalSocket*>() : QList<QLocalSocket*>()) {
        client->write(control::encode(reply).c_str());
    }
}

void ScriptedGate::announce(const model::RequestId& id)
{
    broadcast({0, control::Changed{record(id).summary}});
}

void ScriptedGate::setGaps(std::vector<model::Gap> gaps)
{
    m_gaps = std::move(gaps);
    broadcast({0, control::GapsChanged{m_gaps.size()}});
}

void ScriptedGate::answerCheck(control::ReplyBody answer)
{
    broadcast({std::exchange(m_check, std::nullopt).value(), std::move(answer)});
}

control::ReplyBody ScriptedGate::perform(const control::Perform& call)
{
    const auto verification = signing::verifyAct(call.receipt, m_info.key.fingerprint(), m_info.approvers, os::now());
    const auto* verified = std::get_if<signing::VerifiedAct>(&verification);
    if (m_refusal || verified == nullptr) {
        return m_refusal ? *m_refusal : std::get<signing::Refusal>(verification);
    }
    m_acts.push_back(verified->act());
    return control::Performed{verified->approver(), "It is done."};
}

void ScriptedGate::close(const model::RequestId& id, const model::Outcome& outcome)
{
    record(id).summary.state = outcome.state;
    record(id).outcome = outcome;
    announce(id);
}

control::ReplyBody ScriptedGate::answer(const control::CallBody& call)
{
    if (std::holds_alternative<control::Hello>(call)) {
        ++m_greetings;
        return m_info;
    }
    if (const auto* attest = std::get_if<control::Attest>(&call)) {
        return control::signAttestation(m_gateKey, *attest, {.isVerified = true});
    }
    if (std::holds_alternative<control::ListGaps>(call)) {
        if (m_gapsFailure) {
            return control::Failure{control::Failure::Cause::Internal, *m_gapsFailure};
        }
        return control::GapList{m_gaps};
    }
    if (const auto* act = std::get_if<control::Perform>(&call)) {
        return perform(*act);
    }
    if (const auto* get = std::get_if<control::GetRequest>(&call)) {
        return record(get->id);
    }
    if (const auto* decision = std::get_if<control::Decide>(&call)) {
        return decide(*decision);
    }
    if (const auto* page = std::get_if<control::ListHistory>(&call)) {
        return history(*page);
    }
    control::RequestList undecided = history({.limit = m_records.size()});
    std::erase_if(undecided.requests, [](const auto& summary) { return !model::isUndecided(summary.state); });
    return undecided;
}

control::ReplyBody ScriptedGate::decide(const control::Decide& call)
{
    model::RequestRecord& held = record(call.id);
    const auto verification = signing::verifyReceipt(
        call.receipt, {*held.document, m_info.key.fingerprint(), m_info.approvers, os::now(), std::chrono::hours(1)});
    const auto* verified = std::get_if<signing::VerifiedReceipt>(&verification);
    if (m_refusal || verified == nullptr) {
        return m_refusal ? *m_refusal : std::get<signing::Refusal>(verification);
    }
    held.receipts.push_back(verified->accepted());
    close(call.id, verified->approves()
                       ? model::Outcome{model::RequestState::Succeeded, "", verified->request().evidence.impact.rows}
                       : model::Outcome{model::RequestState::Rejected, verified->decision().reason});
    return control::Accepted{verified->approver(), held.summary};
}

control::RequestList ScriptedGate::history(const control::ListHistory& page) const
{
    control::RequestList list;
    bool hasStarted = !page.before;
    for (const model::RequestRecord& held : m_records) {
        if (hasStarted && list.requests.size() == page.limit) {
            list.hasMore = true;
        } else if (hasStarted) {
            list.requests.push_back(held.summary);
        }
        hasStarted = hasStarted || held.summary.id == page.before;
    }
    return list;
}

} // namespace countersign::test
