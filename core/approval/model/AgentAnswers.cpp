#include "model/AgentAnswers.h"

#include "model/Json.h"

#include <algorithm>
#include <array>

namespace countersign::model {
namespace {

// In the order of the enumerators.
constexpr auto supabaseLevels = std::to_array<std::string_view>({"INFO", "WARN", "ERROR"});
constexpr auto supabaseCategories = std::to_array<std::string_view>({"SECURITY", "PERFORMANCE"});

template <typename Enum>
Enum fromSupabaseName(const auto& spellings, std::string_view spelling)
{
    const auto found = std::ranges::find(spellings, spelling);
    if (found == spellings.end()) {
        throw FormatError("not one of the known levels or categories");
    }
    return static_cast<Enum>(found - spellings.begin());
}

Json lintJson(const AdvisorLint& advice)
{
    Json json;
    json["name"] = advice.lint.name;
    json["title"] = advice.title;
    json["level"] = supabaseLevels.at(static_cast<std::size_t>(advice.lint.level));
    json["categories"] = Json::array({supabaseCategories.at(static_cast<std::size_t>(advice.lint.category))});
    json["description"] = advice.description;
    json["detail"] = advice.detail;
    json["remediation"] = advice.remediation;
    json["metadata"]["schema"] = advice.schema;
    json["metadata"]["name"] = advice.name;
    return json;
}

AdvisorLint lintFrom(const Json& json)
{
    AdvisorLint advice;
    std::string level;
    std::array<std::string, 1> categories;
    Json metadata;
    readMember(json, "name", advice.lint.name);
    readMember(json, "title", advice.title);
    readMember(json, "level", level);
    readMember(json, "categories", categories);
    readMember(json, "description", advice.description);
    readMember(json, "detail", advice.detail);
    readMember(json, "remediation", advice.remediation);
    readMember(json, "metadata", metadata);
    readMember(metadata, "schema", advice.schema);
    readMember(metadata, "name", advice.name);
    advice.lint.level = fromSupabaseName<LintLevel>(supabaseLevels, level);
    advice.lint.category = fromSupabaseName<LintCategory>(supabaseCategories, categories.front());
    return advice;
}

} // namespace

std::string encode(const RequestStatus& status)
{
    Json json;
    json["id"] = status.id.empty() ? Json() : Json(status.id);
    json["state"] = status.state;
    if (status.id.empty()) {
        return dumpJson(std::move(json));
    }
    json["class"] = status.statementClass;
    json["created"] = status.created;
    json["expires"] = status.expires;
    json["unattended"] = status.isUnattended;
    json["superseded_by"] = status.supersededBy;
    json["request"] = status.request ? parseJson(encode(*status.request)) : Json();
    json["outcome"] = nullptr;
    if (status.outcome) {
        json["outcome"]["detail"] = status.outcome->detail;
        json["outcome"]["rows"] = status.outcome->rows;
    }
    return dumpJson(std::move(json));
}

std::string encode(const RulesText& rules)
{
    Json json;
    json["text"] = rules.text;
    json["sha256"] = rules.sha256;
    return dumpJson(std::move(json));
}

std::string encode(const std::vector<AdvisorLint>& lints)
{
    Json json;
    json["lints"] = Json::array();
    for (const AdvisorLint& advice : lints) {
        json["lints"].push_back(lintJson(advice));
    }
    return dumpJson(std::move(json));
}

std::string encode(const Question& question)
{
    Json json;
    json["id"] = question.id;
    json["question"] = question.question;
    json["state"] = question.state;
    json["answer"] = question.answer;
    json["asked"] = question.asked;
    return dumpJson(std::move(json));
}

RequestStatus decodeRequestStatus(std::string_view text)
{
    const Json json = parseJson(text);
    RequestStatus status;
    std::optional<RequestId> id;
    readMember(json, "id", id);
    readMember(json, "state", status.state);
    if (!id) {
        return status;
    }
    status.id = *id;
    Json request;
    Json outcome;
    readMember(json, "class", status.statementClass);
    readMember(json, "created", status.created);
    readMember(json, "expires", status.expires);
    readMember(json, "unattended", status.isUnattended);
    readMember(json, "superseded_by", status.supersededBy);
    readMember(json, "request", request);
    readMember(json, "outcome", outcome);
    if (!request.is_null()) {
        status.request = decodeRequest(dumpJson(std::move(request)));
    }
    if (!outcome.is_null()) {
        Outcome& ended = status.outcome.emplace(Outcome{.state = status.state});
        readMember(outcome, "detail", ended.detail);
        readMember(outcome, "rows", ended.rows);
    }
    return status;
}

RulesText decodeRulesText(std::string_view text)
{
    const Json json = parseJson(text);
    RulesText rules;
    readMember(json, "text", rules.text);
    readMember(json, "sha256", rules.sha256);
    return rules;
}

std::vector<AdvisorLint> decodeLints(std::string_view text)
{
    std::vector<Json> items;
    readMember(parseJson(text), "lints", items);
    std::vector<AdvisorLint> lints(items.size());
    std::ranges::transform(items, lints.begin(), lintFrom);
    return lints;
}

Question decodeQuestion(std::string_view text)
{
    const Json json = parseJson(text);
    Question question;
    readMember(json, "id", question.id);
    readMember(json, "question", question.question);
    readMember(json, "state", question.state);
    readMember(json, "answer", question.answer);
    readMember(json, "asked", question.asked);
    return question;
}

} // namespace countersign::model
