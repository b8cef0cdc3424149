#include "model/Encoding.h"

#include "model/Document.h"

namespace countersign::model {
namespace {

Json decisionJson(const Decision& decision)
{
    Json json;
    json["format"] = documentFormat;
    json["kind"] = decision.kind;
    json["gate"] = decision.gate;
    json["request"] = decision.request;
    json["request_sha256"] = decision.requestSha256;
    json["confirm"] = decision.confirm;
    json["max_rows"] = decision.maxRows;
    json["reason"] = decision.reason;
    json["time"] = decision.time;
    return json;
}

} // namespace

std::string encode(const Request& request)
{
    Json json;
    json["format"] = documentFormat;
    json["id"] = request.id;
    json["gate"] = request.gate;
    json["created"] = request.created;
    json["expires"] = request.expires;
    json["agent"] = request.agent;
    json["target"] = request.target;
    json["settings"] = request.settings;
    if (request.claims != Claims{}) {
        json["claims"] = request.claims;
    }
    if (!request.supersedes.empty()) {
        json["supersedes"] = request.supersedes;
    }
    json["class"] = request.statementClass;
    json["statements"] = request.statements;
    json["transaction"] = request.transaction;
    json["runs_alone"] = request.runsAlone;
    if (request.isUnattended) {
        json["unattended"] = true;
    }
    if (request.toolRun) {
        json["tool_run"] = request.toolRun;
    }
    json["schema_fingerprint"] = request.schemaFingerprint;
    json["objects_fingerprint"] = request.objectsFingerprint;
    json["impact"] = request.evidence.impact;
    json["access"] = request.evidence.access;
    return dumpDocument(std::move(json));
}

Request decodeRequest(std::string_view document)
{
    const Json json = parseDocument(document);
    Request request;
    readMember(json, "id", request.id);
    readMember(json, "gate", request.gate);
    readMember(json, "created", request.created);
    readMember(json, "expires", request.expires);
    readMember(json, "agent", request.agent);
    readMember(json, "target", request.target);
    readOptionalMember(json, "settings", request.settings);
    readOptionalMember(json, "claims", request.claims);
    readOptionalMember(json, "supersedes", request.supersedes);
    readMember(json, "class", request.statementClass);
    readMember(json, "statements", request.statements);
    readOptionalMember(json, "transaction", request.transaction);
    readOptionalMember(json, "runs_alone", request.runsAlone);
    readOptionalMember(json, "unattended", request.isUnattended);
    readOptionalMember(json, "tool_run", request.toolRun);
    readOptionalMember(json, "schema_fingerprint", request.schemaFingerprint);
    readOptionalMember(json, "objects_fingerprint", request.objectsFingerprint);
    readMember(json, "impact", request.evidence.impact);
    readMember(json, "access", request.evidence.access);
    return request;
}

std::string encode(const Decision& decision)
{
    return dumpDocument(decisionJson(decision));
}

Decision decodeDecision(std::string_view document)
{
    const Json json = parseDocument(document);
    Decision decision;
    readMember(json, "kind", decision.kind);
    readMember(json, "gate", decision.gate);
    readMember(json, "request", decision.request);
    readMember(json, "request_sha256", decision.requestSha256);
    readOptionalMember(json, "confirm", decision.confirm);
    readOptionalMember(json, "max_rows", decision.maxRows);
    readOptionalMember(json, "reason", decision.reason);
    readMember(json, "time", decision.time);
    refuseUnknownMembers(json, decisionJson(decision));
    return decision;
}

} // namespace countersign::model
