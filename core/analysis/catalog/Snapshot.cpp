#include "catalog/Snapshot.h"

#include "catalog/Contents.h"
#include "sql/Quoting.h"

#include <algorithm>

namespace countersign::catalog {

namespace {

bool isInSchema(const Object& object, std::string_view schema)
{
    return object.schema == schema || (object.isTemporary() && isTemporarySchema(schema));
}

template <typename Item>
std::vector<const Item*> visible(std::initializer_list<const Index<Item>*> indexes, Name name, const SearchPath& path)
{
    std::vector<const Item*> found;
    const auto addFrom = [&](std::string_view schema) {
        for (const Index<Item>* index : indexes) {
            for (const Item* item : index->named(name.name)) {
                if (schema.empty() || isInSchema(*item, schema)) {
                    found.push_back(item);
                }
            }
        }
    };
    if (!name.schema.empty() || !path) {
        addFrom(name.schema);
        return found;
    }
    // The server searches these two first unless the path places them.
    if (std::ranges::none_of(*path, isTemporarySchema)) {
        addFrom("pg_temp");
    }
    if (std::ranges::find(*path, "pg_catalog") == path->end()) {
        addFrom("pg_catalog");
    }
    for (const std::string& schema : *path) {
        if (!schema.empty()) {
            addFrom(schema);
        }
    }
    return found;
}

} // namespace

bool isTemporarySchema(std::string_view schema)
{
    return schema == "pg_temp" || schema.starts_with("pg_temp_");
}

std::string Object::qualifiedName() const
{
    return sql::quoteQualified(schema, name);
}

const Column* Relation::column(std::string_view columnName) const
{
    const auto found = std::ranges::find(columns, columnName, &Column::name);
    return found == columns.end() ? nullptr : &*found;
}

Snapshot::Snapshot(std::shared_ptr<const Contents> builtIn, std::shared_ptr<const Contents> own)
    : m_builtIn(std::move(builtIn))
    , m_own(std::move(own))
{
}

int Snapshot::serverVersion() const
{
    return m_builtIn->serverVersion;
}

const std::string& Snapshot::fingerprint() const
{
    return m_own->fingerprint;
}

bool Snapshot::hasTemporaryObjects() const
{
    return m_own->hasTemporaryObjects;
}

bool Snapshot::hasSuperuser(std::string_view role) const
{
    return std::ranges::find(m_own->superusers, role) != m_own->superusers.end();
}

const Contents& Snapshot::holderOf(Oid oid) const
{
    return isBuiltIn(oid) ? *m_builtIn : *m_own;
}

const Relation* Snapshot::relation(Oid oid) const
{
    return holderOf(oid).relations.find(oid);
}

const Function* Snapshot::function(Oid oid) const
{
    return holderOf(oid).functions.find(oid);
}

const Operator* Snapshot::findOperator(Oid oid) const
{
    return holderOf(oid).operators.find(oid);
}

const Type* Snapshot::type(Oid oid) const
{
    return holderOf(oid).types.find(oid);
}

const Relation* Snapshot::findRelation(Name name, const SearchPath& path) const
{
    const auto found = relations(name, path);
    return found.empty() || (found.size() > 1 && !path) ? nullptr : found.front();
}

std::vector<const Relation*> Snapshot::relations(Name name, const SearchPath& path) const
{
    return visible({&m_builtIn->relations, &m_own->relations}, name, path);
}

std::vector<const Type*> Snapshot::types(Name name, const SearchPath& path) const
{
    return visible({&m_builtIn->types, &m_own->types}, name, path);
}

std::vector<const Function*> Snapshot::functions(Name name, const SearchPath& path) const
{
    return visible({&m_builtIn->functions, &m_own->functions}, name, path);
}

std::vector<const Operator*> Snapshot::operators(Name name, const SearchPath& path) const
{
    return visible({&m_builtIn->operators, &m_own->operators}, name, path);
}

std::vector<const Relation*> Snapshot::ownRelations() const
{
    std::vector<const Relation*> found;
    for (const auto& entry : m_own->relations.all()) {
        found.push_back(&entry.second);
    }
    std::ranges::sort(found, {}, &Relation::oid);
    return found;
}

std::vector<const Operator*> Snapshot::ownOperators(Name name, const SearchPath& path) const
{
    return visible({&m_own->operators}, name, path);
}

const std::vector<Cast>& Snapshot::ownCasts() const
{
    return m_own->casts;
}

const std::vector<EventTrigger>& Snapshot::eventTriggers() const
{
    return m_own->eventTriggers;
}

bool Snapshot::hasBuiltInOperator(std::string_view name) const
{
    return !m_builtIn->operators.named(name).empty();
}

std::vector<const Function*> Snapshot::builtInFunctionsOf(std::string_view symbol) const
{
    const auto found = m_builtIn->functionsBySymbol.find(symbol);
    return found == m_builtIn->functionsBySymbol.end() ? std::vector<const Function*>() : found->second;
}

} // namespace countersign::catalog
