#pragma once

#include "postgres/Backend.h"

namespace countersign::impact {

/// Runs one of our own queries on the system catalogs, out of reach of the client's search path. An error leaves
/// the transaction usable.
postgres::Result queryCatalog(postgres::Backend& backend, std::string_view sql,
                              const std::vector<postgres::Value>& parameters = {});

/// Runs a query that gives one value, under the client's search path. An error leaves the transaction usable.
postgres::Value queryValue(postgres::Backend& backend, std::string_view sql,
                           const std::vector<postgres::Value>& parameters = {});

/// SET LOCAL.
void setLocally(postgres::Backend& backend, const std::string& name, const std::string& value);

/// Whether the server gave up at its lock timeout or its statement timeout.
bool isTimeout(const postgres::QueryError& error);

bool isTrue(const postgres::Value& value);
std::optional<std::int64_t> toCount(const postgres::Value& value);
/// 0 for NULL.
postgres::Oid toOid(const postgres::Value& value);

} // namespace countersign::impact
