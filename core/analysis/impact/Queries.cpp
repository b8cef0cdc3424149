#include "impact/Queries.h"

#include "postgres/Savepoint.h"

namespace countersign::impact {

postgres::Result queryCatalog(postgres::Backend& backend, std::string_view sql,
                              const std::vector<postgres::Value>& parameters)
{
    const postgres::Savepoint scope(backend);
    setLocally(backend, "search_path", "pg_catalog, pg_temp");
    return backend.query(sql, parameters);
}

postgres::Value queryValue(postgres::Backend& backend, std::string_view sql,
                           const std::vector<postgres::Value>& parameters)
{
    const postgres::Savepoint scope(backend);
    const auto result = backend.query(sql, parameters);
    return result.rows.empty() ? std::nullopt : result.rows.front().at(0);
}

void setLocally(postgres::Backend& backend, const std::string& name, const std::string& value)
{
    backend.query("select pg_catalog.set_config($1, $2, true)", {name, value});
}

bool isTimeout(const postgres::QueryError& error)
{
    constexpr std::string_view queryCanceled = "57014";
    constexpr std::string_view lockNotAvailable = "55P03";
    return error.sqlState() == queryCanceled || error.sqlState() == lockNotAvailable;
}

bool isTrue(const postgres::Value& value)
{
    return value == "t";
}

std::optional<std::int64_t> toCount(const postgres::Value& value)
{
    return value ? std::optional<std::int64_t>(std::stoll(*value)) : std::nullopt;
}

postgres::Oid toOid(const postgres::Value& value)
{
    return static_cast<postgres::Oid>(toCount(value).value_or(0));
}

} // namespace countersign::impact
