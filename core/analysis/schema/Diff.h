#pragma once

#include "model/Request.h"
#include "postgres/Backend.h"

#include <memory>
#include <set>

namespace countersign::schema {

/// Every object of a database at one moment, temporary ones aside. Immutable. A database that is cloned from a
/// template starts with the template's picture.
struct Picture;

struct Diff {
    /// Unified-diff text of readable DDL. Empty where nothing changed.
    std::string text;
    std::vector<model::SchemaChange> changes;
    /// The tables and sequences that were emptied, rewritten or restarted.
    std::set<std::string> renewed;
};

// For both functions, the backend must be inside a transaction block, under any role and settings, and is left as it
// was found. They throw QueryError or ConnectionError.

std::shared_ptr<const Picture> takePicture(postgres::Backend& backend);

/// What differs now from the picture, committed or not. `statements` are the request's: they tell what was named from
/// what was taken along. Roles whose names have `hiddenRolePrefix` are left out, with their memberships.
Diff diffSince(const Picture& before, postgres::Backend& backend, const std::vector<model::Statement>& statements,
               std::string_view hiddenRolePrefix = {});

} // namespace countersign::schema
