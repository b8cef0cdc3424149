#include "model/HistoryJson.h"

namespace countersign::model {

void to_json(Json& json, const Timeline& timeline)
{
    json["start"] = timeline.start;
    json["step_seconds"] = timeline.step.count();
    json["counts"] = timeline.counts;
}

void from_json(const Json& json, Timeline& timeline)
{
    std::int64_t seconds = 0;
    readMember(json, "start", timeline.start);
    readMember(json, "step_seconds", seconds);
    readMember(json, "counts", timeline.counts);
    timeline.step = std::chrono::seconds(seconds);
}

void to_json(Json& json, const HistoryFilter& filter)
{
    json["text"] = filter.text;
    json["since"] = filter.since;
    json["until"] = filter.until;
    json["kinds"] = filter.kinds;
    json["target"] = filter.target;
    json["agent"] = filter.agent;
    json["approver"] = filter.approver;
    json["class"] = filter.statementClass;
    json["verdict"] = filter.verdict;
    json["state"] = filter.state;
}

void from_json(const Json& json, HistoryFilter& filter)
{
    readOptionalMember(json, "text", filter.text);
    readOptionalMember(json, "since", filter.since);
    readOptionalMember(json, "until", filter.until);
    readOptionalMember(json, "kinds", filter.kinds);
    readOptionalMember(json, "target", filter.target);
    readOptionalMember(json, "agent", filter.agent);
    readOptionalMember(json, "approver", filter.approver);
    readOptionalMember(json, "class", filter.statementClass);
    readOptionalMember(json, "verdict", filter.verdict);
    readOptionalMember(json, "state", filter.state);
}

void to_json(Json& json, const HistoryLine& line)
{
    json["sequence"] = line.sequence;
    json["time"] = line.time;
    json["kind"] = line.kind;
    json["title"] = line.title;
    json["excerpt"] = line.excerpt;
    json["target"] = line.target;
    json["agent"] = line.agent;
    json["approvers"] = line.approvers;
    json["class"] = line.statementClass;
    json["verdict"] = line.verdict;
    json["request"] = line.request;
}

void from_json(const Json& json, HistoryLine& line)
{
    readMember(json, "sequence", line.sequence);
    readMember(json, "time", line.time);
    readMember(json, "kind", line.kind);
    readMember(json, "title", line.title);
    readMember(json, "excerpt", line.excerpt);
    readMember(json, "target", line.target);
    readMember(json, "agent", line.agent);
    readMember(json, "approvers", line.approvers);
    readMember(json, "class", line.statementClass);
    readMember(json, "verdict", line.verdict);
    readMember(json, "request", line.request);
}

void to_json(Json& json, const FilterChoices& choices)
{
    json["targets"] = choices.targets;
    json["agents"] = choices.agents;
    json["approvers"] = choices.approvers;
}

void from_json(const Json& json, FilterChoices& choices)
{
    readMember(json, "targets", choices.targets);
    readMember(json, "agents", choices.agents);
    readMember(json, "approvers", choices.approvers);
}

void to_json(Json& json, const EntryFact& fact)
{
    json["label"] = fact.label;
    json["value"] = fact.value;
}

void from_json(const Json& json, EntryFact& fact)
{
    readMember(json, "label", fact.label);
    readMember(json, "value", fact.value);
}

void to_json(Json& json, const EntryDetail& detail)
{
    json["line"] = detail.line;
    json["facts"] = detail.facts;
    json["statements"] = detail.statements;
    json["text"] = detail.text;
    json["receipt"] = detail.receipt;
    json["access"] = detail.access;
}

void from_json(const Json& json, EntryDetail& detail)
{
    readMember(json, "line", detail.line);
    readMember(json, "facts", detail.facts);
    readMember(json, "statements", detail.statements);
    readMember(json, "text", detail.text);
    readMember(json, "receipt", detail.receipt);
    readMember(json, "access", detail.access);
}

} // namespace countersign::model
