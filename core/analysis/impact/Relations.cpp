#include "impact/Relations.h"

#include "embedded/impact.h"
#include "impact/Queries.h"

namespace countersign::impact {

namespace {

template <typename Map, typename Load>
const typename Map::mapped_type& remembered(Map& answers, const typename Map::key_type& key, Load load)
{
    const auto found = answers.find(key);
    return found != answers.end() ? found->second : answers.emplace(key, load()).first->second;
}

std::vector<postgres::Row> rowsAbout(postgres::Backend& backend, std::string_view sql, postgres::Oid oid)
{
    return queryCatalog(backend, sql, {std::to_string(oid)}).rows;
}

postgres::Row rowAbout(postgres::Backend& backend, std::string_view sql, postgres::Oid oid)
{
    auto rows = rowsAbout(backend, sql, oid);
    if (rows.empty() || !rows.front().at(0)) {
        throw postgres::QueryError("42704", "an object was dropped while it was being looked at");
    }
    return std::move(rows.front());
}

} // namespace

Hook::Event eventOf(model::RowAction action)
{
    if (action == model::RowAction::Insert) {
        return Hook::Event::Insert;
    }
    return action == model::RowAction::Update ? Hook::Event::Update : Hook::Event::Delete;
}

const Relation* Relations::find(const std::string& name)
{
    const auto oid = remembered(m_names, name, [&] {
        return toOid(queryValue(m_backend, "select pg_catalog.to_regclass($1)::pg_catalog.oid", {name}));
    });
    return oid == 0 ? nullptr : &at(oid);
}

const Relation& Relations::at(postgres::Oid oid)
{
    return remembered(m_relations, oid, [&] {
        const auto row = rowAbout(m_backend, embedded::impact::relation, oid);
        return Relation{.oid = oid,
                        .name = *row[0],
                        .kind = static_cast<Relation::Kind>(row[1]->front()),
                        .family = toOid(row[2]),
                        .estimatedRows = toCount(row[3]),
                        .hidesRows = isTrue(row[4]),
                        .isReadable = isTrue(row[5]),
                        .isPopulated = isTrue(row[6]),
                        .hasChildren = isTrue(row[7]),
                        .isSystemCatalog = isTrue(row[8]),
                        .hasForeignRows = isTrue(row[9])};
    });
}

std::int64_t Relations::mostRows() const
{
    std::int64_t most = 0;
    for (const auto& [oid, relation] : m_relations) {
        most = std::max(most, relation.estimatedRows.value_or(0));
    }
    return most;
}

const std::vector<Column>& Relations::columns(const Relation& relation)
{
    return remembered(m_columns, relation.oid, [&] {
        std::vector<Column> found;
        for (const auto& row : rowsAbout(m_backend, embedded::impact::columns, relation.oid)) {
            found.push_back({*row[0], *row[1], isTrue(row[2])});
        }
        return found;
    });
}

const std::vector<Hook>& Relations::hooks(const Relation& relation)
{
    return remembered(m_hooks, relation.oid, [&] {
        std::vector<Hook> found;
        for (const auto& row : rowsAbout(m_backend, embedded::impact::hooks, relation.oid)) {
            found.push_back({std::stoi(*row[0]), isTrue(row[1]), *row[2], row[3]});
        }
        return found;
    });
}

const std::vector<ForeignKey>& Relations::foreignKeys(const Relation& relation)
{
    return remembered(m_foreignKeys, relation.oid, [&] {
        std::vector<ForeignKey> keys;
        for (const auto& row : rowsAbout(m_backend, embedded::impact::foreignKeys, relation.oid)) {
            if (keys.empty() || keys.back().oid != toOid(row[0])) {
                keys.push_back({.oid = toOid(row[0]),
                                .name = *row[1],
                                .referring = toOid(row[2]),
                                .referred = toOid(row[3]),
                                .onDelete = static_cast<ForeignKey::Action>(row[4]->front()),
                                .onUpdate = static_cast<ForeignKey::Action>(row[5]->front())});
            }
            keys.back().columns.push_back({*row[6], *row[7], *row[8], isTrue(row[9]), isTrue(row[10])});
        }
        return keys;
    });
}

const std::vector<UniqueIndex>& Relations::uniqueIndexes(const Relation& relation)
{
    return remembered(m_uniqueIndexes, relation.oid, [&] {
        std::vector<UniqueIndex> indexes;
        for (const auto& row : rowsAbout(m_backend, embedded::impact::uniqueIndexes, relation.oid)) {
            if (indexes.empty() || indexes.back().oid != toOid(row[0])) {
                indexes.push_back({.oid = toOid(row[0]), .constraint = row[1].value_or("")});
            }
            auto& index = indexes.back();
            index.isPlain = index.isPlain && isTrue(row[2]);
            index.keys.push_back({*row[3], *row[4]});
        }
        return indexes;
    });
}

const std::string& Relations::definition(const Relation& view)
{
    return remembered(m_definitions, view.oid,
                      [&] { return *rowAbout(m_backend, "select pg_get_viewdef($1::oid)", view.oid)[0]; });
}

const FunctionTraits& Relations::function(const std::string& name)
{
    return remembered(m_functions, name, [&] {
        const auto row = queryCatalog(m_backend, embedded::impact::function, {name}).rows.at(0);
        return FunctionTraits{isTrue(row[0]), isTrue(row[1]), isTrue(row[2])};
    });
}

const std::string& Relations::typeName(postgres::Oid type)
{
    constexpr std::string_view sql =
        "select format('%s.%I', typnamespace::regnamespace, typname) from pg_type where oid = $1";
    return remembered(m_types, type, [&] { return *rowAbout(m_backend, sql, type)[0]; });
}

} // namespace countersign::impact
