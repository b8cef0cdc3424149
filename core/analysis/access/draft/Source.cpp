#include "access/draft/Source.h"

#include "embedded/draft.h"
#include "sql/Scanner.h"

#include <nlohmann/json.hpp>

namespace countersign::access::draft {
namespace {

namespace queries = embedded::draft;
using model::Operation;

std::string textOf(const postgres::Value& value)
{
    return value.value_or("");
}

std::vector<std::string> listOf(const postgres::Value& json)
{
    return nlohmann::json::parse(json.value_or("[]")).get<std::vector<std::string>>();
}

std::string jsonOf(const std::vector<std::string>& list)
{
    return nlohmann::json(list).dump();
}

/// By its name, or by its letter in pg_policy.
std::optional<Operation> operationOf(const postgres::Value& spelling)
{
    static const std::map<std::string, Operation> operations{{"select", Operation::Select}, {"r", Operation::Select},
                                                             {"insert", Operation::Insert}, {"a", Operation::Insert},
                                                             {"update", Operation::Update}, {"w", Operation::Update},
                                                             {"delete", Operation::Delete}, {"d", Operation::Delete}};
    const auto found = operations.find(textOf(spelling));
    return found == operations.end() ? std::nullopt : std::optional(found->second);
}

SearchPath pathOf(const postgres::Value& setting)
{
    if (!setting) {
        return usualPath();
    }
    SearchPath path{"pg_catalog"};
    for (const sql::Token& token : sql::scan(*setting)) {
        if (!token.is(",")) {
            path.push_back(token.value());
        }
    }
    return path;
}

template <typename Cache, typename Reader>
const auto& cached(Cache& cache, const typename Cache::key_type& key, Reader read)
{
    const auto found = cache.find(key);
    return (found != cache.end() ? found : cache.emplace(key, read()).first)->second;
}

/// A local setting outlives its statement only inside a transaction block.
bool isInTransaction(postgres::Backend& backend)
{
    backend.query("select pg_catalog.set_config('countersign.drafting', 'on', true)");
    return backend.query("select pg_catalog.current_setting('countersign.drafting', true)").rows.at(0).at(0) == "on";
}

} // namespace

Source::Scope::Scope(postgres::Backend& backend)
    : m_backend(backend)
{
    if (isInTransaction(backend)) {
        m_savepoint.emplace(backend);
    } else {
        backend.query("begin isolation level repeatable read, read only");
    }
}

Source::Scope::~Scope()
{
    try {
        if (!m_savepoint) {
            m_backend.query("rollback");
        }
    } catch (const std::runtime_error&) {
        // The connection is gone, and the transaction with it.
        return;
    }
}

Source::Source(postgres::Backend& backend)
    : m_backend(backend)
    , m_scope(backend)
{
    backend.query(queries::settings);
}

std::vector<Object> Source::objects()
{
    std::vector<Object> found;
    for (const postgres::Row& row : m_backend.query(queries::objects).rows) {
        found.push_back({{textOf(row[1]), textOf(row[2])}, row[0] == "t", row[3] == "t"});
    }
    return found;
}

std::vector<std::string> Source::boundRoles()
{
    std::vector<std::string> roles;
    for (const postgres::Row& row : m_backend.query(queries::roles).rows) {
        roles.push_back(textOf(row[0]));
    }
    return roles;
}

std::vector<std::pair<Name, std::string>> Source::policyExpressions(const std::string& role)
{
    std::vector<std::pair<Name, std::string>> expressions;
    for (const postgres::Row& row : m_backend.query(queries::rolePolicies, {role}).rows) {
        expressions.emplace_back(Name{textOf(row[0]), textOf(row[1])}, textOf(row[2]));
    }
    return expressions;
}

const Relation* Source::relation(const SearchPath& schemas, const std::string& name)
{
    const Key key{jsonOf(schemas), name};
    const auto& found = cached(m_relations, key, [&]() -> std::optional<Relation> {
        const auto rows = m_backend.query(queries::relation, {key.first, name}).rows;
        if (rows.empty()) {
            return std::nullopt;
        }
        const postgres::Row& row = rows.front();
        return Relation{textOf(row[0]), {textOf(row[1]), name}, textOf(row[2]), row[3], row[4] == "t", listOf(row[5])};
    });
    return found ? &*found : nullptr;
}

std::optional<Column> Source::column(const Identity& column)
{
    const Relation* table = relation(column.table);
    if (table == nullptr) {
        return std::nullopt;
    }
    return cached(m_columns, {table->oid, column.column}, [&]() -> std::optional<Column> {
        const auto rows = m_backend.query(queries::column, {table->oid, column.column}).rows;
        if (rows.empty()) {
            return std::nullopt;
        }
        const postgres::Row& row = rows.front();
        const Identity parent{{textOf(row[2]), textOf(row[3])}, textOf(row[4])};
        return Column{textOf(row[0]), row[1] == "t", row[2] ? std::optional(parent) : std::nullopt};
    });
}

const Privileges& Source::privileges(const Relation& relation, const std::string& role)
{
    return cached(m_privileges, {relation.oid, role}, [&] {
        Privileges granted;
        for (const postgres::Row& row : m_backend.query(queries::privileges, {relation.oid, role}).rows) {
            granted[operationOf(row[0]).value_or(Operation::Select)] = {
                row[1] == "t", row[2] ? std::optional(listOf(row[2])) : std::nullopt};
        }
        return granted;
    });
}

const Policies& Source::policies(const Relation& relation, const std::string& role)
{
    return cached(m_policies, {relation.oid, role}, [&]() -> Policies {
        const auto rows = m_backend.query(queries::policies, {relation.oid, role}).rows;
        std::vector<Policy> applying;
        for (const postgres::Row& row : rows) {
            if (row[0]) {
                applying.push_back({operationOf(row[0]), row[1] == "t", row[2], row[3]});
            }
        }
        return rows.empty() ? std::nullopt : Policies(std::move(applying));
    });
}

const std::vector<Function>& Source::functions(const SearchPath& schemas, const std::string& name)
{
    const Key key{jsonOf(schemas), name};
    return cached(m_functions, key, [&] {
        std::vector<Function> found;
        for (const postgres::Row& row : m_backend.query(queries::functions, {key.first, name}).rows) {
            found.push_back({.name = {textOf(row[0]), name},
                             .language = textOf(row[1]),
                             .body = textOf(row[2]),
                             .definer = row[3],
                             .path = pathOf(row[4]),
                             .resultType = textOf(row[5]),
                             .returnsSet = row[6] == "t",
                             .isStrict = row[7] == "t",
                             .isPlain = row[8] == "t",
                             .parameterNames = listOf(row[9]),
                             .parameterTypes = listOf(row[10])});
        }
        return found;
    });
}

std::set<std::string> Source::callers(const Name& function, const std::vector<std::string>& roles)
{
    std::set<std::string> found;
    for (const auto& row : m_backend.query(queries::callers, {function.schema, function.name, jsonOf(roles)}).rows) {
        found.insert(textOf(row[0]));
    }
    return found;
}

} // namespace countersign::access::draft
