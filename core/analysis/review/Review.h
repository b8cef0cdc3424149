#pragma once

#include "access/rules/RulesFile.h"
#include "classify/Classifier.h"
#include "model/Request.h"

#include <filesystem>
#include <stop_token>

namespace countersign::twin {
class Twin;
}

namespace countersign::review {

/// What the review knows of a statement beyond what the request shows.
struct StatementFacts {
    /// As the server describes them; 0 where it could not.
    std::vector<postgres::Oid> parameterTypes;
    /// False where a binary value could be shown only as its bytes.
    bool hasReadableValues = true;
    classify::Classification classification;
    /// A password in its text or values has been replaced, so the request's text is not quite what will run.
    bool isRedacted = false;

    [[nodiscard]] bool mayChangeSchema() const
    {
        return classification.catalogChange == classify::CatalogChange::Shared;
    }
};

struct Subject {
    /// Complete but for its evidence.
    model::Request request;
    /// One for each of the request's statements.
    std::vector<StatementFacts> statements;
    /// With the search path, and without lookups.
    classify::Context context;
    /// The target's twin. Without one, nothing is rehearsed.
    std::shared_ptr<twin::Twin> twin;
    /// The file of the target's access rules, which each review reads afresh. Empty where it has none.
    std::filesystem::path accessRules;
};

/// Reads a target's rules afresh. The path is empty where it has none.
access::RulesFile rulesAt(const std::filesystem::path& file);

/// Gathers the evidence, sending the target only what the gate would pass as a read. `target` must be inside a
/// transaction block, and is left as it was found: the review takes on the request's role and settings, read-only,
/// within a savepoint. A rehearsal may wait for the twin. What cannot be found out is noted in the evidence; only the
/// target's ConnectionError is thrown.
model::Evidence review(const Subject& subject, postgres::Backend& target, const std::stop_token& stop = {});

} // namespace countersign::review
