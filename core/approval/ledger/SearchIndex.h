#pragma once

#include "ledger/Database.h"

/// The tables whose names begin with `search`. They are derived from the entries; see docs/history.md.
namespace countersign::ledger {

/// Replaces them with empty ones, which the next update fills.
void resetSearchIndex(const Database& database);

/// Deleting the mark is how an operator asks for the index to be built again.
bool hasSearchMark(const Database& database);

/// Takes in the entries that the index lacks, which is all of them if its mark is gone. Call it in the transaction
/// that appends them.
void updateSearchIndex(const Database& database);

/// Whether a search finds what it would in an index built afresh, which this does in a temporary file. It only reads
/// the ledger, and needs a transaction around it if a gate is writing.
bool isSearchIndexSound(const Database& database);

} // namespace countersign::ledger
