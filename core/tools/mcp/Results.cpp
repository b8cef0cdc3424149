#include "mcp/Results.h"

#include "mcp/Bounds.h"
#include "report/Headline.h"

#include <fmt/core.h>

namespace countersign::mcp {
namespace {

void addUnlessEmpty(Json& object, const char* key, const auto& value)
{
    if (!value.empty()) {
        object[key] = value;
    }
}

std::string_view nextStep(const model::RequestStatus& status)
{
    using enum model::RequestState;
    switch (status.state) {
    case Reviewing:
    case Pending:
        return "Nothing has run yet. Tell your user that it waits in the Countersign console, and call get_request "
               "with wait set to true. Do not send a variation of it meanwhile.";
    case Approved:
    case Running:
        return "It is approved. Call get_request for its outcome.";
    case Succeeded:
        return "It ran.";
    case Failed:
        return "It was approved, but failed. Read the detail before you try again.";
    case InDoubt:
        return "It may or may not have taken effect. Look at the data before you send it again.";
    case Rejected:
        return "The operator rejected it, and nothing ran. Do not send it again unchanged or look for a way round. "
               "Act on the reason and the findings, and try the repair with check_sql.";
    case Expired:
    case Withdrawn:
        break;
    }
    return "Nothing ran. Sending it again makes a new request.";
}

} // namespace

Json reviewJson(const model::Request& request)
{
    const auto& [impact, access] = request.evidence;
    Json json = {{"verdict", access.verdict},
                 {"summary", access.summary},
                 {"class", request.statementClass},
                 {"headline", report::headline(request)},
                 {"findings", access.findings}};
    if (impact.failure) {
        json["failure"] = {{"statement", impact.failure->statement + 1},
                           {"code", impact.failure->sqlState},
                           {"message", impact.failure->message}};
    }
    addUnlessEmpty(json, "observations", access.observations);
    addUnlessEmpty(json, "rows", impact.rows);
    addUnlessEmpty(json, "schema_diff", impact.schemaDiff);
    for (const model::Lock& lock : impact.locks) {
        json["locks"].push_back({{"relation", lock.relation}, {"mode", lock.mode}});
    }
    addUnlessEmpty(json, "rewrites", impact.rewrites);
    for (const model::Caution& caution : impact.cautions) {
        json["cautions"].push_back(caution.message);
    }
    addUnlessEmpty(json, "notes", impact.notes);
    return json;
}

Json statusJson(const model::RequestStatus& status)
{
    Json json = {{"request_id", status.id}, {"state", status.state}, {"message", nextStep(status)}};
    if (status.outcome) {
        addUnlessEmpty(json, status.state == model::RequestState::Rejected ? "reason" : "detail",
                       status.outcome->detail);
        addUnlessEmpty(json, "rows", status.outcome->rows);
    } else {
        json["expires"] = status.expires;
    }
    if (status.request) {
        json["review"] = reviewJson(*status.request);
    }
    return json;
}

std::string progressText(const model::RequestStatus& status)
{
    return status.state == model::RequestState::Pending
               ? fmt::format("Request {} waits for the operator", status.id)
               : fmt::format("Request {} is {}", status.id, model::nameOf(status.state));
}

Json questionJson(const model::Question& question)
{
    Json json = {{"question_id", question.id}, {"state", question.state}, {"answer", question.answer}};
    if (question.state == model::QuestionState::Open) {
        json["message"] = "The operator has not answered yet. Do not guess: tell your user, do what does not depend "
                          "on it, and call get_answer later.";
    } else if (question.state == model::QuestionState::Dismissed) {
        json["message"] = "The operator closed it without an answer. Do not guess: ask your user.";
    }
    return json;
}

Json executedJson(const Executed& executed)
{
    Json json = {{"result", markedAsUntrusted(executed.rows.json())}};
    addUnlessEmpty(json, "command", executed.command);
    addUnlessEmpty(json, "truncated", executed.rows.omission());
    return json;
}

Json errorJson(const std::exception& error)
{
    Json json = {{"name", "Error"}, {"message", error.what()}};
    if (const auto* refusal = dynamic_cast<const agent::GateError*>(&error)) {
        json["code"] = refusal->sqlState();
        addUnlessEmpty(json, "detail", refusal->detail);
        addUnlessEmpty(json, "hint", refusal->hint);
    }
    return json;
}

} // namespace countersign::mcp
