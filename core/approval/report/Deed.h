#pragma once

#include "model/Request.h"

namespace countersign::report {

/// One thing that a request does, worded twice.
struct Deed {
    /// `Drops a policy (public.documents)`
    std::string sentence;
    /// `Drop a policy`
    std::string label;
};

using Deeds = std::vector<Deed>;

/// What a statement does, going by its first keywords, its class and its objects.
Deed deedOf(const model::Statement& statement);

/// Whether the statement is of a kind whose work the review's row counts describe.
bool isRowStatement(const model::Statement& statement);

/// Whether its first keywords create, alter or drop a known kind of object, or grant or revoke.
bool isDefinition(const model::Statement& statement);

/// Whether any statement does more than read and write rows.
bool mayChangeSchema(const model::Request& request);

/// Whether the object is a table or a view of any kind, as opposed to a part of one or anything else.
bool isRelation(const model::SchemaChange& change);
bool dropsRelation(const model::SchemaChange& change);

/// `public.a`, `public.a and public.b`, or `public.a and 2 others`
std::string nameList(const std::vector<std::string>& names);

} // namespace countersign::report
