#pragma once

#include "model/Access.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace countersign::model {

/// A value in PostgreSQL's text form, or NULL.
using Value = std::optional<std::string>;

enum class RowAction { Insert, Update, Delete };

enum class Basis { Counted, Estimated, Unknown };

struct RowChange {
    std::string relation;
    RowAction action = RowAction::Delete;
    /// Absent exactly when the basis is unknown.
    std::optional<std::int64_t> count;
    Basis basis = Basis::Unknown;
    /// Why the figure is not counted.
    std::string note;
    /// The relation's size, by the planner's statistics where it is large.
    std::optional<std::int64_t> tableRows;
    Basis tableRowsBasis = Basis::Unknown;
    /// The relation whose foreign key leads here; empty where a statement reaches this one itself.
    std::string through;

    bool operator==(const RowChange&) const = default;
};

struct SampleRow {
    /// Empty for an inserted row.
    std::vector<Value> before;
    /// Empty for a deleted row.
    std::vector<Value> after;
    /// For an updated row: whether each whole value differs, which the cut ones above may not show.
    std::vector<bool> changed;

    bool operator==(const SampleRow&) const = default;
};

struct Sample {
    std::size_t statement = 0;
    std::string relation;
    RowAction action = RowAction::Delete;
    std::vector<std::string> columns;
    std::vector<SampleRow> rows;
    /// Columns whose new value only the real execution can tell.
    std::vector<std::string> unknownColumns;

    bool operator==(const Sample&) const = default;
};

/// A relation whose rows a statement discards wholesale, by DROP or TRUNCATE.
struct Discard {
    std::size_t statement = 0;
    std::string relation;
    bool dropsRelation = false;
    /// What it takes on disk, with its indexes; absent where that could not be read.
    std::optional<std::int64_t> bytes;

    bool operator==(const Discard&) const = default;
};

struct Lock {
    std::string relation;
    /// As pg_locks spells it.
    std::string mode;

    bool operator==(const Lock&) const = default;
};

enum class SchemaAction { Create, Alter, Drop };

/// One object of the schema diff.
struct SchemaChange {
    SchemaAction action = SchemaAction::Alter;
    /// In lower case, as SQL says it: `table`, `column`, `materialized view`, `policy`, `grant`.
    std::string kind;
    /// Schema-qualified, and for a part of a relation with that relation: `notes_read on public.notes`.
    std::string name;
    /// No statement names it or its relation: CASCADE, or code that runs, takes it along.
    bool isTakenAlong = false;
    /// Of its definition after the change, which the real execution must match. Empty for a drop.
    std::string digest;

    bool operator==(const SchemaChange&) const = default;
};

/// What a batch has changed, since its start, when it reaches a COMMIT of its own.
struct SchemaStage {
    /// The COMMIT. The stage holds for later ones too, up to the next stage.
    std::size_t statement = 0;
    std::vector<SchemaChange> changes;

    bool operator==(const SchemaStage&) const = default;
};

/// What the execution is held to, besides the objects of the diff.
struct SchemaTerms {
    std::vector<SchemaStage> stages;
    /// Statements that were not rehearsed and cannot affect the others. What they themselves change is not compared.
    std::vector<std::size_t> exemptStatements;
    /// The tables and sequences that are emptied, rewritten or restarted, under the names that they had before.
    std::vector<std::string> renewedRelations;
    /// How often its code alters a role. A new password shows in nothing else.
    std::int64_t roleUpdates = 0;

    bool operator==(const SchemaTerms&) const = default;
};

/// The error that a statement met on the twin.
struct RehearsalFailure {
    std::size_t statement = 0;
    std::string sqlState;
    std::string message;

    bool operator==(const RehearsalFailure&) const = default;
};

enum class WorkKind { Rewrite, Scan, IndexBuild };

/// A pass over a whole table. The figures are the real table's, and all are estimates.
struct Work {
    WorkKind kind = WorkKind::Scan;
    std::string relation;
    std::optional<std::int64_t> rows;
    std::optional<std::int64_t> bytes;
    std::optional<std::int64_t> extraDiskBytes;
    std::optional<std::int64_t> seconds;

    bool operator==(const Work&) const = default;
};

enum class CautionKind {
    /// A long transaction holds a lock that it needs.
    QueuesBehind,
    /// Roles, extensions, databases, ALTER SYSTEM.
    BeyondDatabase,
    /// No rollback undoes it.
    Irreversible,
    SaferForm
};

struct Caution {
    CautionKind kind = CautionKind::SaferForm;
    std::optional<std::size_t> statement;
    /// A whole sentence.
    std::string message;

    bool operator==(const Caution&) const = default;
};

struct Impact {
    /// One entry for each relation and action.
    std::vector<RowChange> rows;
    /// False where the statements may change rows that `rows` does not list.
    bool rowsAreComplete = false;
    std::vector<Sample> samples;
    std::vector<Discard> discards;
    /// Unified-diff text.
    std::string schemaDiff;
    /// False where the schema diff, the locks and the rewrites were not worked out, so that empty means unknown.
    bool isRehearsed = false;
    /// The objects of the diff.
    std::vector<SchemaChange> schemaChanges;
    /// The rehearsal stopped here, so the diff, the locks and the rewrites are those of the statements before it.
    std::optional<RehearsalFailure> failure;
    /// The strongest lock on each relation.
    std::vector<Lock> locks;
    std::vector<std::string> rewrites;
    std::vector<Work> work;
    std::vector<Caution> cautions;
    /// What the review could not tell, and why.
    std::vector<std::string> notes;
    /// Present where the twin ran every statement that is not exempt, up to any failure.
    std::optional<SchemaTerms> terms;

    bool operator==(const Impact&) const = default;
};

/// What a review finds.
struct Evidence {
    Impact impact;
    Access access;

    bool operator==(const Evidence&) const = default;
};

} // namespace countersign::model
