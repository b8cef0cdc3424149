// The tools that make, try or follow a request.
#include "agent/Requests.h"
#include "mcp/Error.h"
#include "mcp/Migrations.h"
#include "mcp/Results.h"
#include "mcp/SqlText.h"
#include "mcp/Toolbox.h"

#include <fmt/core.h>

namespace countersign::mcp {
namespace {

using model::RequestState;

/// How long the rows may take to arrive once the gate says that their request has ended.
constexpr std::chrono::seconds lastRowsTime{5};

model::Claims claimsIn(const Arguments& arguments)
{
    return {.reason = arguments.text("reason"), .rules = arguments.text("rules")};
}

agent::Patience patienceOf(Call& call)
{
    return [&call](const model::RequestStatus& status) { return call.pause(progressText(status)); };
}

} // namespace

ToolResult Toolbox::executeSql(const Arguments& arguments, Call& call)
{
    auto execution = m_held.uncollected(arguments.text("query"));
    if (!execution) {
        execution = std::make_shared<Execution>(m_options, arguments.text("query"), claimsIn(arguments));
    }
    while (!execution->waitFor(agent::lookInterval)) {
        const model::RequestId id = execution->request();
        if (call.interrupts().leave.stop_requested()) {
            throw ToolError("the server is stopping, and did not see how the query ended");
        }
        if (call.interrupts().cancel.stop_requested()) {
            execution->cancel();
        } else if (id.empty()) {
            call.report("The query is running");
        } else {
            m_held.keep(execution);
            call.report(fmt::format("Held for the operator as request {}", id));
            if (!call.hasTime()) {
                Json json = {{"result", fmt::format("There is no result yet: the query is held as request {}.", id)}};
                auto gate = connect(call);
                json.update(statusJson(agent::statusOf(gate, id)));
                return fitted(std::move(json));
            }
        }
    }
    if (!execution->request().empty()) {
        m_held.keep(execution);
    }
    return collect(*execution);
}

ToolResult Toolbox::collect(Execution& execution) const
{
    ToolResult result;
    try {
        result = {executedJson(execution.collect())};
    } catch (const std::exception& error) {
        result = fitted({{"error", errorJson(error)}}, true);
    }
    if (!execution.request().empty()) {
        result.value["request_id"] = execution.request();
    }
    return result;
}

ToolResult Toolbox::applyMigration(const Arguments& arguments, Call& call)
{
    const Migration migration = {arguments.text("name"), arguments.text("query"), arguments.text("version")};
    auto gate = connect(call);
    auto sent = m_migrations.submit(gate, migration, claimsIn(arguments));
    while (const auto* behind = std::get_if<SentMigrations::Behind>(&sent)) {
        if (!call.pause("The migration waits for the one before it")) {
            throw ToolError(fmt::format("this migration was not sent, since request {} must first set up the history "
                                        "of migrations; follow that with get_request, and call again once it has ended",
                                        behind->request));
        }
        sent = m_migrations.submit(gate, migration, claimsIn(arguments));
    }
    if (const auto* applied = std::get_if<SentMigrations::Applied>(&sent)) {
        return fitted({{"success", true},
                       {"version", applied->version},
                       {"message", "This migration is applied already, so nothing ran now. To run the same SQL a "
                                   "second time, give it another name."}});
    }

    const auto status = agent::follow(gate, std::get<model::RequestStatus>(sent), patienceOf(call));
    Json json = {{"success", status.state == RequestState::Succeeded}};
    if (status.state == RequestState::Succeeded) {
        json["version"] = MigrationHistory(gate).find(migration);
        if (!status.id.empty()) {
            json["request_id"] = status.id;
        }
        return fitted(std::move(json));
    }
    const bool hasFailed = model::isFinal(status.state);
    if (hasFailed) {
        json["error"] = errorJson(ToolError(fmt::format("request {} ended as {}: {}", status.id, nameOf(status.state),
                                                        status.outcome.value_or(model::Outcome{}).detail)));
    }
    json.update(statusJson(status));
    return fitted(std::move(json), hasFailed);
}

ToolResult Toolbox::checkSql(const Arguments& arguments, Call& call)
{
    const std::string sql = withClaims(arguments.text("query"), claimsIn(arguments));
    call.report("The query is being reviewed");
    return fitted(reviewJson(model::decodeRequest(connect(call).value("SELECT countersign.check($1)", {sql}))));
}

ToolResult Toolbox::getRequest(const Arguments& arguments, Call& call)
{
    auto gate = connect(call);
    auto status = agent::statusOf(gate, arguments.text("id"));
    const auto isForsaken = [this](const model::RequestStatus& now) {
        const auto waiter = m_held.withRequest(now.id);
        return now.state == RequestState::Approved && !now.isUnattended && (!waiter || waiter->waitFor({}));
    };
    if (arguments.flag("wait")) {
        status = agent::follow(gate, status, [&](const model::RequestStatus& now) {
            return !isForsaken(now) && call.pause(progressText(now));
        });
    }

    Json json = statusJson(status);
    const auto execution = m_held.withRequest(status.id);
    if (isForsaken(status)) {
        json["message"] = "It is approved, but the connection that sent it is gone, so nothing ran. Send exactly the "
                          "same query again to run it.";
    }
    ToolResult result = fitted(std::move(json));
    if (execution && model::isFinal(status.state) && execution->waitFor(lastRowsTime)) {
        // A failure is told by the state already.
        if (const ToolResult ending = collect(*execution); !ending.isError) {
            result.value.update(ending.value);
        }
    }
    return result;
}

ToolResult Toolbox::withdrawRequest(const Arguments& arguments, Call& call)
{
    auto gate = connect(call);
    const auto status = agent::withdraw(gate, arguments.text("id"));
    const bool isWithdrawn = status.state == RequestState::Withdrawn;
    // Otherwise the same query again would be answered with this ending, and make no new request.
    if (const auto execution = m_held.withRequest(status.id); isWithdrawn && execution) {
        execution->cancel();
        static_cast<void>(collect(*execution));
    }
    Json json = {{"withdrawn", isWithdrawn}};
    json.update(statusJson(status));
    json.erase("review");
    return fitted(std::move(json));
}

} // namespace countersign::mcp
