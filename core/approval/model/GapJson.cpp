#include "model/GapJson.h"

namespace countersign::model {

void to_json(Json& json, const Gap& gap)
{
    json["id"] = gap.id;
    json["target"] = gap.target;
    json["kind"] = gap.kind;
    json["finding"] = gap.finding;
    json["request"] = gap.request;
    json["diff"] = gap.diff;
    json["offer"] = gap.offer;
    json["rules_sha256"] = gap.rulesSha256;
    json["awaits_rule"] = gap.awaitsRule;
    json["first_seen"] = gap.firstSeen;
    json["last_seen"] = gap.lastSeen;
    json["count"] = gap.count;
    if (gap.kind == GapKind::Question) {
        json["agent"] = gap.agent;
    }
}

void from_json(const Json& json, Gap& gap)
{
    readMember(json, "id", gap.id);
    readMember(json, "target", gap.target);
    readMember(json, "kind", gap.kind);
    readMember(json, "finding", gap.finding);
    readMember(json, "request", gap.request);
    readMember(json, "diff", gap.diff);
    readMember(json, "offer", gap.offer);
    readMember(json, "rules_sha256", gap.rulesSha256);
    readMember(json, "awaits_rule", gap.awaitsRule);
    readMember(json, "first_seen", gap.firstSeen);
    readMember(json, "last_seen", gap.lastSeen);
    readMember(json, "count", gap.count);
    readOptionalMember(json, "agent", gap.agent);
}

void to_json(Json& json, const Override& approval)
{
    json["request"] = approval.request;
    json["approver"] = approval.approver;
    json["reason"] = approval.reason;
    json["time"] = approval.time;
    json["faults"] = approval.faults;
}

void from_json(const Json& json, Override& approval)
{
    readMember(json, "request", approval.request);
    readMember(json, "approver", approval.approver);
    readMember(json, "reason", approval.reason);
    readMember(json, "time", approval.time);
    readMember(json, "faults", approval.faults);
}

void to_json(Json& json, const Digest& digest)
{
    json["since"] = digest.since;
    json["until"] = digest.until;
    json["gaps"] = digest.gaps;
    json["overrides"] = digest.overrides;
    json["unanswered"] = digest.unanswered;
}

void from_json(const Json& json, Digest& digest)
{
    readMember(json, "since", digest.since);
    readMember(json, "until", digest.until);
    readMember(json, "gaps", digest.gaps);
    readMember(json, "overrides", digest.overrides);
    readMember(json, "unanswered", digest.unanswered);
}

} // namespace countersign::model
