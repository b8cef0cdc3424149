#include "model/Json.h"

namespace countersign::model {

void to_json(Json& json, const Lint& lint)
{
    json["name"] = lint.name;
    json["category"] = lint.category;
    json["level"] = lint.level;
}

void from_json(const Json& json, Lint& lint)
{
    readMember(json, "name", lint.name);
    readMember(json, "category", lint.category);
    readMember(json, "level", lint.level);
}

void to_json(Json& json, const Finding& finding)
{
    json["kind"] = finding.kind;
    json["message"] = finding.message;
    if (finding.relation) {
        json["relation"] = finding.relation;
    }
    if (finding.persona) {
        json["persona"] = finding.persona;
    }
    if (finding.operation) {
        json["operation"] = finding.operation;
    }
    if (finding.witness) {
        json["witness"] = finding.witness;
    }
    if (finding.lint) {
        json["lint"] = finding.lint;
    }
}

void from_json(const Json& json, Finding& finding)
{
    readMember(json, "kind", finding.kind);
    readMember(json, "message", finding.message);
    readOptionalMember(json, "relation", finding.relation);
    readOptionalMember(json, "persona", finding.persona);
    readOptionalMember(json, "operation", finding.operation);
    readOptionalMember(json, "witness", finding.witness);
    readOptionalMember(json, "lint", finding.lint);
}

void to_json(Json& json, const Ability& ability)
{
    json["reach"] = ability.reach;
    json["detail"] = ability.detail;
}

void from_json(const Json& json, Ability& ability)
{
    readMember(json, "reach", ability.reach);
    readOptionalMember(json, "detail", ability.detail);
}

void to_json(Json& json, const MatrixCell& cell)
{
    json["persona"] = cell.persona;
    json["relation"] = cell.relation;
    json["operation"] = cell.operation;
    json["before"] = cell.before;
    json["after"] = cell.after;
    json["has_changed"] = cell.hasChanged;
    json["is_faulty"] = cell.isFaulty;
}

void from_json(const Json& json, MatrixCell& cell)
{
    readMember(json, "persona", cell.persona);
    readMember(json, "relation", cell.relation);
    readMember(json, "operation", cell.operation);
    readMember(json, "before", cell.before);
    readMember(json, "after", cell.after);
    readOptionalMember(json, "has_changed", cell.hasChanged);
    readOptionalMember(json, "is_faulty", cell.isFaulty);
}

void to_json(Json& json, const RuleOffer& offer)
{
    json["relation"] = offer.relation;
    json["source"] = offer.source;
    json["text"] = offer.text;
}

void from_json(const Json& json, RuleOffer& offer)
{
    readMember(json, "relation", offer.relation);
    readMember(json, "source", offer.source);
    readMember(json, "text", offer.text);
}

void to_json(Json& json, const Access& access)
{
    json["verdict"] = access.verdict;
    json["summary"] = access.summary;
    json["findings"] = access.findings;
    json["prior_findings"] = access.priorFindings;
    json["observations"] = access.observations;
    json["matrix"] = access.matrix;
    json["tried"] = access.tried;
    json["offers"] = access.offers;
    json["rules_sha256"] = access.rulesSha256;
}

void from_json(const Json& json, Access& access)
{
    readMember(json, "verdict", access.verdict);
    readOptionalMember(json, "summary", access.summary);
    readMember(json, "findings", access.findings);
    readOptionalMember(json, "prior_findings", access.priorFindings);
    readOptionalMember(json, "observations", access.observations);
    readOptionalMember(json, "matrix", access.matrix);
    readOptionalMember(json, "tried", access.tried);
    readOptionalMember(json, "offers", access.offers);
    readOptionalMember(json, "rules_sha256", access.rulesSha256);
}

} // namespace countersign::model
