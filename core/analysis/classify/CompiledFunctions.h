#pragma once

#include "catalog/Snapshot.h"
#include "model/StatementClass.h"

namespace countersign::classify {

struct Conduct {
    model::StatementClass statementClass = model::StatementClass::Read;
    /// Completes a sentence that starts with the function's name.
    std::string_view description;
    /// It is an ordinary part of storing a row.
    bool comesWithRows = false;
};

/// What is known of a function that has no body to follow: a built-in one, or one in C or another language.
/// Gives nothing for aggregates of the database's own, and its functions in SQL and PL/pgSQL.
std::optional<Conduct> conductOf(const catalog::Function& function, const catalog::Snapshot& snapshot);

/// Whether such a function, though it may pass as a read, takes a lock, waits, or leaves something in the session.
bool hasSideEffects(const catalog::Function& function);

/// Whether it is known to be a read without following anything.
bool isPlainlyHarmless(const catalog::Function& function, const catalog::Snapshot& snapshot);

/// Whether a well-known extension has a volatile function of this name that changes nothing.
bool isHarmlessExtensionFunction(std::string_view name);

/// Whether a function of this name converts values to the column types of a row that only its argument names.
bool populatesRecord(std::string_view name);

} // namespace countersign::classify
