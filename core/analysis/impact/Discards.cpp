#include "impact/Discards.h"

#include "embedded/impact.h"
#include "impact/Queries.h"
#include "impact/Syntax.h"
#include "sql/Quoting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::impact {

namespace {

bool isOneOf(std::string_view kind, std::initializer_list<std::string_view> kinds)
{
    return std::ranges::count(kinds, kind) > 0;
}

bool cascades(sql::Node statement)
{
    return statement["behavior"].text() == "DROP_CASCADE";
}

template <typename Items>
std::string arrayOf(const Items& items)
{
    return fmt::format("{{{}}}", fmt::join(items, ","));
}

std::string spelledType(sql::Node type)
{
    return dottedName(type["names"]) + (type["arrayBounds"] ? "[]" : "");
}

std::string signatureOf(sql::Node function)
{
    std::vector<std::string> types;
    for (const auto type : function["objargs"]) {
        types.push_back(spelledType(type));
    }
    return fmt::format("{}({})", dottedName(function["objname"]), fmt::join(types, ","));
}

class DiscardSearch {
public:
    DiscardSearch(postgres::Backend& backend, Relations& relations)
        : m_backend(backend)
        , m_relations(relations)
    {
    }

    Discards truncate(sql::Node statement)
    {
        std::vector<char> descends;
        for (const auto name : statement["relations"]) {
            if (lookUp("pg_class", "to_regclass", relationName(name))) {
                descends.push_back(name["inh"].flag() ? 't' : 'f');
            }
        }
        m_found.dropsRelations = false;
        return collect(embedded::impact::truncatedRelations,
                       {arrayOf(m_oids), arrayOf(descends), cascades(statement) ? "t" : "f"});
    }

    Discards drop(sql::Node statement)
    {
        for (const auto object : statement["objects"]) {
            if (!lookUpObject(statement["removeType"].text(), object) && cascades(statement)) {
                m_found.isExhaustive = false;
            }
        }
        return collectDependents(cascades(statement));
    }

    Discards dropOwned(sql::Node statement)
    {
        for (const auto role : statement["roles"]) {
            const postgres::Value name = role["rolename"] ? postgres::Value(role["rolename"].text()) : std::nullopt;
            const bool isSessionUser = role["roletype"].text() == "ROLESPEC_SESSION_USER";
            addAll(embedded::impact::ownedObjects, {name, isSessionUser ? "t" : "f"});
        }
        return collectDependents(cascades(statement));
    }

    std::optional<Discards> alterColumns(sql::Node statement)
    {
        std::vector<sql::Node> commands;
        for (const auto command : statement["cmds"]) {
            const auto kind = command["subtype"].text();
            if (kind == "AT_DropColumn" || (kind == "AT_AlterColumnType" && command["def"]["raw_default"])) {
                commands.push_back(command);
            }
        }
        if (commands.empty()) {
            return std::nullopt;
        }
        const auto name = relationName(statement["relation"]);
        const auto* table = m_relations.find(name);
        if (table == nullptr) {
            // A composite type has no rows of its own.
            return statement["objtype"].text() == "OBJECT_TYPE" ? Discards() : Discards{.missing = {name}};
        }
        for (const auto command : commands) {
            if (command["subtype"].text() == "AT_DropColumn") {
                addAll("select 'pg_class', attrelid, attnum from pg_attribute where attrelid = $1 and attname = $2",
                       {std::to_string(table->oid), std::string(command["name"].text())});
            }
            if (!command["missing_ok"].flag()) {
                m_overwritten.push_back(table->oid);
            }
        }
        m_reachesChildren = statement["relation"]["inh"].flag();
        return collectDependents(std::ranges::any_of(commands, cascades));
    }

private:
    void add(const std::string& catalog, const std::string& oid, const std::string& column = "0")
    {
        m_catalogs.push_back(catalog);
        m_oids.push_back(oid);
        m_columns.push_back(column);
    }

    void addAll(std::string_view query, const std::vector<postgres::Value>& parameters)
    {
        for (const auto& row : queryCatalog(m_backend, query, parameters).rows) {
            add(*row[0], *row[1], *row[2]);
        }
    }

    bool lookUp(const std::string& catalog, std::string_view function, const std::string& name)
    {
        const auto oid =
            queryValue(m_backend, fmt::format("select pg_catalog.{}($1)::pg_catalog.oid", function), {name});
        if (oid) {
            add(catalog, *oid);
        } else {
            m_found.missing.push_back(name);
        }
        return oid.has_value();
    }

    /// Returns whether all that this kind of object can take along is known.
    bool lookUpObject(std::string_view kind, sql::Node object)
    {
        if (isOneOf(kind, {"OBJECT_TABLE", "OBJECT_VIEW", "OBJECT_MATVIEW", "OBJECT_SEQUENCE", "OBJECT_FOREIGN_TABLE",
                           "OBJECT_INDEX"})) {
            lookUp("pg_class", "to_regclass", dottedName(object));
        } else if (kind == "OBJECT_SCHEMA") {
            lookUp("pg_namespace", "to_regnamespace", sql::quoteIdentifier(object.text()));
        } else if (isOneOf(kind, {"OBJECT_TYPE", "OBJECT_DOMAIN"})) {
            lookUp("pg_type", "to_regtype", spelledType(object));
        } else if (kind == "OBJECT_COLLATION") {
            lookUp("pg_collation", "to_regcollation", dottedName(object));
        } else if (isOneOf(kind, {"OBJECT_FUNCTION", "OBJECT_PROCEDURE", "OBJECT_ROUTINE", "OBJECT_AGGREGATE"})) {
            if (object["args_unspecified"].flag()) {
                lookUp("pg_proc", "to_regproc", dottedName(object["objname"]));
            } else {
                lookUp("pg_proc", "to_regprocedure", signatureOf(object));
            }
        } else if (kind == "OBJECT_EXTENSION") {
            addAll("select 'pg_extension', oid, 0 from pg_extension where extname = $1", {std::string(object.text())});
        } else {
            return isOneOf(kind, {"OBJECT_POLICY", "OBJECT_TRIGGER", "OBJECT_RULE", "OBJECT_EVENT_TRIGGER",
                                  "OBJECT_PUBLICATION", "OBJECT_STATISTIC_EXT"});
        }
        return true;
    }

    Discards collectDependents(bool isCascade)
    {
        collect(embedded::impact::droppedRelations,
                {arrayOf(m_catalogs), arrayOf(m_oids), arrayOf(m_columns), isCascade ? "t" : "f"});
        if (!m_overwritten.empty()) {
            const auto tables = queryCatalog(m_backend, embedded::impact::descendants,
                                             {arrayOf(m_overwritten), m_reachesChildren ? "t" : "f"});
            for (const auto& row : tables.rows) {
                if (row[1] == "t") {
                    m_found.overwritten.push_back(&m_relations.at(toOid(row[0])));
                }
            }
        }
        return m_found;
    }

    Discards collect(std::string_view query, const std::vector<postgres::Value>& parameters)
    {
        if (m_oids.empty()) {
            return m_found;
        }
        for (const auto& row : queryCatalog(m_backend, query, parameters).rows) {
            const auto& relation = m_relations.at(toOid(row[0]));
            if (row[2]) {
                m_overwritten.push_back(relation.oid);
                m_found.columns.push_back(fmt::format("{}.{}", relation.name, sql::quoteIdentifier(*row[2])));
            } else {
                m_found.losses.push_back({&relation, row[1] ? m_relations.at(toOid(row[1])).name : ""});
            }
        }
        return m_found;
    }

    postgres::Backend& m_backend;
    Relations& m_relations;
    // The objects that the statement names, as pg_depend addresses them.
    std::vector<std::string> m_catalogs;
    std::vector<std::string> m_oids;
    std::vector<std::string> m_columns;
    std::vector<postgres::Oid> m_overwritten;
    bool m_reachesChildren = true;
    Discards m_found;
};

} // namespace

std::optional<Discards> findDiscards(sql::Node statement, postgres::Backend& backend, Relations& relations)
{
    DiscardSearch search(backend, relations);
    if (statement.is("TruncateStmt")) {
        return search.truncate(statement);
    }
    if (statement.is("DropStmt")) {
        return search.drop(statement);
    }
    if (statement.is("DropOwnedStmt")) {
        return search.dropOwned(statement);
    }
    return statement.is("AlterTableStmt") ? search.alterColumns(statement) : std::nullopt;
}

std::vector<postgres::Oid> withDescendants(postgres::Backend& backend, const std::vector<postgres::Oid>& tables)
{
    std::vector<postgres::Oid> found;
    for (const auto& row : queryCatalog(backend, embedded::impact::descendants, {arrayOf(tables), "t"}).rows) {
        found.push_back(toOid(row[0]));
    }
    return found;
}

} // namespace countersign::impact
