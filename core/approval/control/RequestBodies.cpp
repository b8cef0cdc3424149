#include "control/Bodies.h"

namespace countersign::control {

void writeBody(Json& json, const ListHistory& call)
{
    json["before"] = call.before;
    json["limit"] = call.limit;
}

void readBody(const Json& json, ListHistory& call)
{
    readOptionalMember(json, "before", call.before);
    readPageSize(json, call.limit);
}

void writeBody(Json& json, const GetRequest& call)
{
    json["id"] = call.id;
}

void readBody(const Json& json, GetRequest& call)
{
    readMember(json, "id", call.id);
}

void writeBody(Json& json, const Decide& call)
{
    json["id"] = call.id;
    json["receipt"] = call.receipt;
}

void readBody(const Json& json, Decide& call)
{
    readMember(json, "id", call.id);
    readMember(json, "receipt", call.receipt);
}

void writeBody(Json& json, const RequestList& list)
{
    json["requests"] = list.requests;
    json["has_more"] = list.hasMore;
}

void readBody(const Json& json, RequestList& list)
{
    readMember(json, "requests", list.requests);
    readMember(json, "has_more", list.hasMore);
}

void writeBody(Json& json, const model::RequestRecord& record)
{
    json["record"] = record;
}

void readBody(const Json& json, model::RequestRecord& record)
{
    readMember(json, "record", record);
}

void writeBody(Json& json, const Accepted& accepted)
{
    json["approver"] = accepted.approver;
    json["summary"] = accepted.summary;
}

void readBody(const Json& json, Accepted& accepted)
{
    readMember(json, "approver", accepted.approver);
    readMember(json, "summary", accepted.summary);
}

void writeBody(Json& json, const signing::Refusal& refusal)
{
    json["cause"] = std::string(signing::nameOf(refusal.cause));
    json["message"] = refusal.message;
}

void readBody(const Json& json, signing::Refusal& refusal)
{
    std::string name;
    readMember(json, "cause", name);
    const auto cause = signing::refusalCauseNamed(name);
    if (!cause) {
        throw FormatError("cause: not one of the known names");
    }
    refusal.cause = *cause;
    readMember(json, "message", refusal.message);
}

void writeBody(Json& json, const Changed& changed)
{
    json["summary"] = changed.summary;
}

void readBody(const Json& json, Changed& changed)
{
    readMember(json, "summary", changed.summary);
}

} // namespace countersign::control
