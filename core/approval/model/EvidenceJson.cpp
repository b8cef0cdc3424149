#include "model/Json.h"

namespace countersign::model {

void to_json(Json& json, const RowChange& change)
{
    json["relation"] = change.relation;
    json["action"] = change.action;
    json["count"] = change.count;
    json["basis"] = change.basis;
    json["note"] = change.note;
    json["table_rows"] = change.tableRows;
    json["table_rows_basis"] = change.tableRowsBasis;
    json["through"] = change.through;
}

void from_json(const Json& json, RowChange& change)
{
    readMember(json, "relation", change.relation);
    readMember(json, "action", change.action);
    readMember(json, "count", change.count);
    readMember(json, "basis", change.basis);
    readOptionalMember(json, "note", change.note);
    readOptionalMember(json, "table_rows", change.tableRows);
    readOptionalMember(json, "table_rows_basis", change.tableRowsBasis);
    readOptionalMember(json, "through", change.through);
    if (change.count.value_or(0) < 0) {
        throw FormatError("count: negative");
    }
}

void to_json(Json& json, const SampleRow& row)
{
    json["before"] = row.before;
    json["after"] = row.after;
    if (!row.changed.empty()) {
        json["changed"] = row.changed;
    }
}

void from_json(const Json& json, SampleRow& row)
{
    readMember(json, "before", row.before);
    readMember(json, "after", row.after);
    readOptionalMember(json, "changed", row.changed);
}

void to_json(Json& json, const Sample& sample)
{
    json["statement"] = sample.statement;
    json["relation"] = sample.relation;
    json["action"] = sample.action;
    json["columns"] = sample.columns;
    json["rows"] = sample.rows;
    json["unknown_columns"] = sample.unknownColumns;
}

void from_json(const Json& json, Sample& sample)
{
    readMember(json, "statement", sample.statement);
    readMember(json, "relation", sample.relation);
    readMember(json, "action", sample.action);
    readMember(json, "columns", sample.columns);
    readMember(json, "rows", sample.rows);
    readOptionalMember(json, "unknown_columns", sample.unknownColumns);
}

void to_json(Json& json, const Discard& discard)
{
    json["statement"] = discard.statement;
    json["relation"] = discard.relation;
    json["drops_relation"] = discard.dropsRelation;
}

void from_json(const Json& json, Discard& discard)
{
    readMember(json, "statement", discard.statement);
    readMember(json, "relation", discard.relation);
    readMember(json, "drops_relation", discard.dropsRelation);
}

void to_json(Json& json, const Lock& lock)
{
    json["relation"] = lock.relation;
    json["mode"] = lock.mode;
}

void from_json(const Json& json, Lock& lock)
{
    readMember(json, "relation", lock.relation);
    readMember(json, "mode", lock.mode);
}

void to_json(Json& json, const Impact& impact)
{
    json["rows"] = impact.rows;
    json["rows_are_complete"] = impact.rowsAreComplete;
    json["samples"] = impact.samples;
    json["discards"] = impact.discards;
    json["schema_diff"] = impact.schemaDiff;
    json["is_rehearsed"] = impact.isRehearsed;
    json["locks"] = impact.locks;
    json["rewrites"] = impact.rewrites;
    json["notes"] = impact.notes;
}

void from_json(const Json& json, Impact& impact)
{
    readMember(json, "rows", impact.rows);
    readOptionalMember(json, "rows_are_complete", impact.rowsAreComplete);
    readOptionalMember(json, "samples", impact.samples);
    readOptionalMember(json, "discards", impact.discards);
    readMember(json, "schema_diff", impact.schemaDiff);
    readOptionalMember(json, "is_rehearsed", impact.isRehearsed);
    readMember(json, "locks", impact.locks);
    readMember(json, "rewrites", impact.rewrites);
    readOptionalMember(json, "notes", impact.notes);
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
}

void from_json(const Json& json, Finding& finding)
{
    readMember(json, "kind", finding.kind);
    readMember(json, "message", finding.message);
    readOptionalMember(json, "relation", finding.relation);
    readOptionalMember(json, "persona", finding.persona);
    readOptionalMember(json, "operation", finding.operation);
    readOptionalMember(json, "witness", finding.witness);
}

void to_json(Json& json, const Access& access)
{
    json["verdict"] = access.verdict;
    json["summary"] = access.summary;
    json["findings"] = access.findings;
}

void from_json(const Json& json, Access& access)
{
    readMember(json, "verdict", access.verdict);
    readOptionalMember(json, "summary", access.summary);
    readMember(json, "findings", access.findings);
}

} // namespace countersign::model
