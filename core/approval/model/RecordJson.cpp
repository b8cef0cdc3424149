#include "model/Json.h"

namespace countersign::model {

void to_json(Json& json, const Outcome& outcome)
{
    json["state"] = outcome.state;
    json["detail"] = outcome.detail;
    json["rows"] = outcome.rows;
    if (outcome.supersededBy) {
        json["superseded_by"] = outcome.supersededBy;
    }
}

void from_json(const Json& json, Outcome& outcome)
{
    readMember(json, "state", outcome.state);
    readMember(json, "detail", outcome.detail);
    readMember(json, "rows", outcome.rows);
    readOptionalMember(json, "superseded_by", outcome.supersededBy);
}

void to_json(Json& json, const Receipt& receipt)
{
    json["decision"] = receipt.decision;
    json["signature"] = receipt.signature;
}

void from_json(const Json& json, Receipt& receipt)
{
    readMember(json, "decision", receipt.decision);
    readMember(json, "signature", receipt.signature);
}

void to_json(Json& json, const AcceptedReceipt& accepted)
{
    json["approver"] = accepted.approver;
    json["public_key"] = accepted.publicKey;
    json["receipt"] = accepted.receipt;
}

void from_json(const Json& json, AcceptedReceipt& accepted)
{
    readMember(json, "approver", accepted.approver);
    readMember(json, "public_key", accepted.publicKey);
    readMember(json, "receipt", accepted.receipt);
}

void to_json(Json& json, const RequestSummary& summary)
{
    json["id"] = summary.id;
    json["state"] = summary.state;
    json["class"] = summary.statementClass;
    json["created"] = summary.created;
    json["expires"] = summary.expires;
    json["agent"] = summary.agent;
    json["target"] = summary.target;
    json["environment"] = summary.environment;
    json["excerpt"] = summary.excerpt;
    json["verdict"] = summary.verdict;
    json["approvers"] = summary.approvers;
    json["is_awaited"] = summary.isAwaited;
    json["awaited_until"] = summary.awaitedUntil;
    json["approvals_needed"] = summary.approvalsNeeded;
    if (summary.isUnattended) {
        json["unattended"] = true;
    }
}

void from_json(const Json& json, RequestSummary& summary)
{
    readMember(json, "id", summary.id);
    readMember(json, "state", summary.state);
    readMember(json, "class", summary.statementClass);
    readMember(json, "created", summary.created);
    readMember(json, "expires", summary.expires);
    readMember(json, "agent", summary.agent);
    readMember(json, "target", summary.target);
    readMember(json, "environment", summary.environment);
    readMember(json, "excerpt", summary.excerpt);
    readMember(json, "verdict", summary.verdict);
    readMember(json, "approvers", summary.approvers);
    readMember(json, "is_awaited", summary.isAwaited);
    readOptionalMember(json, "awaited_until", summary.awaitedUntil);
    readOptionalMember(json, "approvals_needed", summary.approvalsNeeded);
    readOptionalMember(json, "unattended", summary.isUnattended);
}

void to_json(Json& json, const RequestRecord& record)
{
    json["summary"] = record.summary;
    json["document"] = record.document;
    json["receipts"] = record.receipts;
    json["outcome"] = record.outcome;
}

void from_json(const Json& json, RequestRecord& record)
{
    readMember(json, "summary", record.summary);
    readMember(json, "document", record.document);
    readMember(json, "receipts", record.receipts);
    readMember(json, "outcome", record.outcome);
}

} // namespace countersign::model
