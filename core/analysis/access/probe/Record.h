#pragma once

#include "postgres/Backend.h"

namespace countersign::access {

/// One row of a relation, or some of its columns.
using Record = postgres::Row;
/// Places in a record.
using Places = std::vector<std::size_t>;

/// From PostgreSQL's text form of a row, and back.
Record parseRecord(std::string_view text);
std::string recordText(const Record& record);

Record project(const Record& record, const Places& places);

/// A quoted literal, or NULL.
std::string literalOf(const postgres::Value& value);

} // namespace countersign::access
