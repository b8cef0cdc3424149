#include "control/Bodies.h"
#include "model/FreezeJson.h"
#include "model/GapJson.h"

namespace countersign::control {

void writeBody(Json& json, const Perform& call)
{
    json["receipt"] = call.receipt;
}

void readBody(const Json& json, Perform& call)
{
    readMember(json, "receipt", call.receipt);
}

void writeBody(Json& json, const Performed& performed)
{
    json["approver"] = performed.approver;
    json["message"] = performed.message;
}

void readBody(const Json& json, Performed& performed)
{
    readMember(json, "approver", performed.approver);
    readMember(json, "message", performed.message);
}

void writeBody(Json& json, const FreezeList& list)
{
    json["freezes"] = list.freezes;
    json["agents"] = list.agents;
}

void readBody(const Json& json, FreezeList& list)
{
    readMember(json, "freezes", list.freezes);
    readMember(json, "agents", list.agents);
}

void writeBody(Json& json, const GapList& list)
{
    json["gaps"] = list.gaps;
}

void readBody(const Json& json, GapList& list)
{
    readMember(json, "gaps", list.gaps);
}

void writeBody(Json& json, const GapsChanged& changed)
{
    json["open"] = changed.open;
}

void readBody(const Json& json, GapsChanged& changed)
{
    readMember(json, "open", changed.open);
}

void writeBody(Json& json, const GetDigest& call)
{
    json["since"] = call.since;
}

void readBody(const Json& json, GetDigest& call)
{
    readOptionalMember(json, "since", call.since);
}

void writeBody(Json& json, const model::Digest& digest)
{
    json["digest"] = digest;
}

void readBody(const Json& json, model::Digest& digest)
{
    readMember(json, "digest", digest);
}

void writeBody(Json& json, const CheckTarget& call)
{
    json["target"] = call.target;
}

void readBody(const Json& json, CheckTarget& call)
{
    readMember(json, "target", call.target);
}

void writeBody(Json& json, const model::Access& access)
{
    json["access"] = access;
}

void readBody(const Json& json, model::Access& access)
{
    readMember(json, "access", access);
}

void writeBody(Json& json, const DraftRules& call)
{
    json["target"] = call.target;
}

void readBody(const Json& json, DraftRules& call)
{
    readMember(json, "target", call.target);
}

void writeBody(Json& json, const RulesDraft& draft)
{
    json["text"] = draft.text;
}

void readBody(const Json& json, RulesDraft& draft)
{
    readMember(json, "text", draft.text);
}

} // namespace countersign::control
