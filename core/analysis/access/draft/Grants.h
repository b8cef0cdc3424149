#pragma once

#include "access/draft/Translator.h"

namespace countersign::access::draft {

struct DraftedGrants {
    std::map<model::Operation, Grant> grants;
    /// What the operator should look at, in sentences.
    std::set<std::string> doubts;
};

/// What today's grants and policies let the persona do to a table or a view.
DraftedGrants grantsOn(const Relation& relation, const Persona& persona, Translator& translator, Source& source);

} // namespace countersign::access::draft
