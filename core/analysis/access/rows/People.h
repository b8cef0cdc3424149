#pragma once

#include "access/rows/Table.h"

/// Finds the columns that hold people's ids, whether or not a foreign key says so.
namespace countersign::access::rows {

/// Marks the identities, and adds the foreign keys that names and types imply.
void findPeople(Schema& schema, const std::vector<Identity>& identities);

/// Whether each parent row is one person: an identity's, or a row that extends it, such as a profile.
bool refersToPeople(const Schema& schema, const ForeignKey& key);

/// Whether each of its own rows is one person.
bool describesPeople(const Schema& schema, const Table& table);

/// Values of the first few people that a policy might compare this column with: ids, and attributes of a like name.
Names valuesOfPeople(const Schema& schema, const Table& table, const Column& column);

} // namespace countersign::access::rows
