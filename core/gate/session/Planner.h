#pragma once

#include "session/Batch.h"
#include "session/Host.h"
#include "session/Names.h"

namespace countersign::session {

/// All that planning depends on besides the batch. It is a value, so that planning can move to a worker.
struct Circumstances {
    std::shared_ptr<const Names> names;
    /// Without lookups.
    classify::Context context;
    std::size_t termsRevision = 0;
    model::Mode mode = model::Mode::ReadOnly;
    std::string ownName;
    /// The gate, the client and the server all spell a non-ASCII name with the same bytes.
    bool sharesUtf8 = false;
    /// An earlier plan has found that the unit is held, so every write in it waits for its turn to be measured.
    bool isHeld = false;
    bool recordsReadsInFull = false;
    Redactor redact;
};

struct Plan {
    model::Treatment treatment = model::Treatment::Pass;
    /// The strictest among the statements that start.
    model::StatementClass statementClass = model::StatementClass::Read;
    /// Every statement that starts, in order. Left empty for a unit of reads that passes and is only counted.
    std::vector<model::Statement> statements;
    /// The steps end here, after one that the gate objects to or with the batch.
    std::size_t end = 0;
    /// The error for the last step, which is not sent.
    std::shared_ptr<const wire::Diagnostic> objection;

    /// The step that executes a call of one of the gate's own functions.
    std::optional<std::size_t> call;

    /// The read-only default is not enough, so steps outside a transaction block need one of the gate's own.
    bool wantsBlock = false;
    /// Its only statement cannot run inside a transaction block.
    bool runsAlone = false;

    bool usesCatalog = false;
    bool usesNamedStatements = false;
    bool wantsSearchPath = false;
    bool hasUnknownNames = false;
};

/// Classifies the steps that have not been sent, and notes in each how it must run. Nothing reaches the server before
/// this has seen the whole unit, since a Parse or a Bind alone can run functions.
Plan plan(Batch& batch, const Circumstances& circumstances);

} // namespace countersign::session
