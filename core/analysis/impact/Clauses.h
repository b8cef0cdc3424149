#pragma once

#include "impact/Phrase.h"
#include "impact/Write.h"

namespace countersign::impact {

/// Whether it is an INSERT, UPDATE, DELETE or MERGE.
bool isModification(sql::Node tree);

/// Takes such a statement apart. `text` starts after its WITH clause, which is left to the caller.
std::vector<Write> readClauses(sql::Node tree, Phrase text);

} // namespace countersign::impact
