#include "mcp/Execution.h"

#include "agent/Requests.h"
#include "mcp/Error.h"
#include "mcp/SqlText.h"

namespace countersign::mcp {
namespace {

constexpr std::string_view notDecidedInTime = "57014";

} // namespace

Execution::Execution(Options options, std::string query, const model::Claims& claims)
    : m_options(std::move(options))
    , m_query(std::move(query))
    , m_sql(withClaims(m_query, claims))
    , m_end(std::async(std::launch::async, [this] { return run(); }))
{
}

Execution::~Execution()
{
    m_leave.request_stop();
    m_end.wait();
}

model::RequestId Execution::request() const
{
    const std::scoped_lock lock(m_mutex);
    return m_request;
}

bool Execution::waitFor(std::chrono::milliseconds time) const
{
    return m_end.wait_for(time) == std::future_status::ready;
}

const Executed& Execution::collect()
{
    m_isCollected = true;
    return m_end.get();
}

Executed Execution::run()
{
    while (true) {
        try {
            return sendOnce();
        } catch (const agent::GateError& error) {
            // The gate's hold_timeout ends the wait but not the request, and the same text joins it again.
            if (error.sqlState() != notDecidedInTime || !isStillOpen()) {
                throw;
            }
        }
    }
}

Executed Execution::sendOnce()
{
    Executed executed = {.rows = Rows(m_options.resultBytes)};
    Rows arriving(m_options.resultBytes);
    const auto complete = [&](std::string_view command) {
        executed.command = command;
        if (!arriving.isEmpty() || command.starts_with("SELECT")) {
            executed.rows = std::exchange(arriving, Rows(m_options.resultBytes));
        }
    };
    agent::GateConnection gate(m_options.gateUrl, applicationName, {m_cancel.get_token(), m_leave.get_token()});
    gate.send(m_sql, {},
              {.onRow = [&](std::span<const agent::Field> row) { arriving.add(row); },
               .onCompletion = complete,
               .onNotice = [this](std::string_view notice) { hear(notice); }});
    if (gate.isInTransaction()) {
        throw ToolError("the query left a transaction open, so that was rolled back; each call has a connection of "
                        "its own, so send BEGIN and COMMIT in one query");
    }
    return executed;
}

bool Execution::isStillOpen() const
{
    if (request().empty() || m_cancel.stop_requested()) {
        return false;
    }
    agent::GateConnection gate(m_options.gateUrl, applicationName, {.leave = m_leave.get_token()});
    return agent::statusOf(gate, request()).state <= model::RequestState::Approved;
}

void Execution::hear(std::string_view notice)
{
    constexpr std::string_view lead = " as request ";
    const bool isTheGates = notice.starts_with("held for an operator") || notice.starts_with("the operator saved");
    if (const auto found = notice.rfind(lead); isTheGates && found != std::string_view::npos) {
        const std::scoped_lock lock(m_mutex);
        m_request = notice.substr(found + lead.size());
    }
}

} // namespace countersign::mcp
