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
    json["bytes"] = discard.bytes;
}

void from_json(const Json& json, Discard& discard)
{
    readMember(json, "statement", discard.statement);
    readMember(json, "relation", discard.relation);
    readMember(json, "drops_relation", discard.dropsRelation);
    readOptionalMember(json, "bytes", discard.bytes);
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

void to_json(Json& json, const SchemaChange& change)
{
    json["action"] = change.action;
    json["kind"] = change.kind;
    json["name"] = change.name;
    json["is_taken_along"] = change.isTakenAlong;
    json["digest"] = change.digest;
}

void from_json(const Json& json, SchemaChange& change)
{
    readMember(json, "action", change.action);
    readMember(json, "kind", change.kind);
    readMember(json, "name", change.name);
    readOptionalMember(json, "is_taken_along", change.isTakenAlong);
    readOptionalMember(json, "digest", change.digest);
}

void to_json(Json& json, const SchemaStage& stage)
{
    json["statement"] = stage.statement;
    json["changes"] = stage.changes;
}

void from_json(const Json& json, SchemaStage& stage)
{
    readMember(json, "statement", stage.statement);
    readMember(json, "changes", stage.changes);
}

void to_json(Json& json, const SchemaTerms& terms)
{
    json["stages"] = terms.stages;
    json["exempt_statements"] = terms.exemptStatements;
    json["renewed_relations"] = terms.renewedRelations;
    json["role_updates"] = terms.roleUpdates;
}

void from_json(const Json& json, SchemaTerms& terms)
{
    readMember(json, "stages", terms.stages);
    readMember(json, "exempt_statements", terms.exemptStatements);
    readMember(json, "renewed_relations", terms.renewedRelations);
    readMember(json, "role_updates", terms.roleUpdates);
}

void to_json(Json& json, const RehearsalFailure& failure)
{
    json["statement"] = failure.statement;
    json["sql_state"] = failure.sqlState;
    json["message"] = failure.message;
}

void from_json(const Json& json, RehearsalFailure& failure)
{
    readMember(json, "statement", failure.statement);
    readMember(json, "sql_state", failure.sqlState);
    readMember(json, "message", failure.message);
}

void to_json(Json& json, const Work& work)
{
    json["kind"] = work.kind;
    json["relation"] = work.relation;
    json["rows"] = work.rows;
    json["bytes"] = work.bytes;
    json["extra_disk_bytes"] = work.extraDiskBytes;
    json["seconds"] = work.seconds;
}

void from_json(const Json& json, Work& work)
{
    readMember(json, "kind", work.kind);
    readMember(json, "relation", work.relation);
    readOptionalMember(json, "rows", work.rows);
    readOptionalMember(json, "bytes", work.bytes);
    readOptionalMember(json, "extra_disk_bytes", work.extraDiskBytes);
    readOptionalMember(json, "seconds", work.seconds);
}

void to_json(Json& json, const Caution& caution)
{
    json["kind"] = caution.kind;
    json["statement"] = caution.statement;
    json["message"] = caution.message;
}

void from_json(const Json& json, Caution& caution)
{
    readMember(json, "kind", caution.kind);
    readOptionalMember(json, "statement", caution.statement);
    readMember(json, "message", caution.message);
}

void to_json(Json& json, const Impact& impact)
{
    json["rows"] = impact.rows;
    json["rows_are_complete"] = impact.rowsAreComplete;
    json["samples"] = impact.samples;
    json["discards"] = impact.discards;
    json["schema_diff"] = impact.schemaDiff;
    json["is_rehearsed"] = impact.isRehearsed;
    json["schema_changes"] = impact.schemaChanges;
    json["failure"] = impact.failure;
    json["locks"] = impact.locks;
    json["rewrites"] = impact.rewrites;
    json["work"] = impact.work;
    json["cautions"] = impact.cautions;
    json["notes"] = impact.notes;
    if (impact.terms) {
        json["terms"] = *impact.terms;
    }
}

void from_json(const Json& json, Impact& impact)
{
    readMember(json, "rows", impact.rows);
    readOptionalMember(json, "rows_are_complete", impact.rowsAreComplete);
    readOptionalMember(json, "samples", impact.samples);
    readOptionalMember(json, "discards", impact.discards);
    readMember(json, "schema_diff", impact.schemaDiff);
    readOptionalMember(json, "is_rehearsed", impact.isRehearsed);
    readOptionalMember(json, "schema_changes", impact.schemaChanges);
    readOptionalMember(json, "failure", impact.failure);
    readMember(json, "locks", impact.locks);
    readMember(json, "rewrites", impact.rewrites);
    readOptionalMember(json, "work", impact.work);
    readOptionalMember(json, "cautions", impact.cautions);
    readOptionalMember(json, "notes", impact.notes);
    readOptionalMember(json, "terms", impact.terms);
}

} // namespace countersign::model
