#include "access/rows/Table.h"

#include "access/rows/Literals.h"
#include "catalog/Fields.h"
#include "embedded/rows.h"

namespace countersign::access::rows {
namespace {

class SchemaReader {
public:
    explicit SchemaReader(postgres::Backend& backend)
        : m_backend(backend)
    {
    }

    Schema read(const std::set<Name>& wanted)
    {
        readRelations(wanted);
        std::vector<postgres::Value> roots;
        std::vector<postgres::Value> all;
        for (const auto& [oid, relation] : m_relations) {
            if (relation.isTable()) {
                all.emplace_back(oid);
            }
            if (relation.isTable() && relation.root == oid) {
                roots.emplace_back(oid);
            }
        }
        readEach(embedded::rows::columns, roots, &SchemaReader::addColumn);
        readEach(embedded::rows::constraints, all, &SchemaReader::addConstraint);
        readEach(embedded::rows::keys, all, &SchemaReader::addKey);
        orderViews();
        return std::move(m_schema);
    }

private:
    struct Relation {
        Name name;
        char kind = 'r';
        std::string root;
        std::string condition;
        Names partitionKey;
        Names sources;
        Names leaves;

        [[nodiscard]] bool isTable() const { return kind == 'r' || kind == 'p'; }
    };

    void readRelations(const std::set<Name>& wanted)
    {
        std::vector<postgres::Value> schemas;
        std::vector<postgres::Value> names;
        for (const Name& name : wanted) {
            schemas.emplace_back(name.schema);
            names.emplace_back(name.name);
        }
        Names inOrder;
        for (auto& row : m_backend.query(embedded::rows::relations, {arrayOf(schemas), arrayOf(names)}).rows) {
            catalog::Fields fields(row);
            inOrder.push_back(fields.text());
            m_relations[inOrder.back()] = {{fields.text(), fields.text()},
                                           fields.letter(),
                                           fields.text(),
                                           fields.text(),
                                           elementsOf(fields.text()),
                                           elementsOf(fields.text()),
                                           elementsOf(fields.text())};
        }
        for (const std::string& oid : inOrder) {
            addRelation(oid, m_relations.at(oid));
        }
    }

    void addRelation(const std::string& oid, const Relation& relation)
    {
        if (relation.kind == 'v') {
            m_schema.views.insert(relation.name);
        } else if (relation.kind == 'f') {
            m_schema.foreignTables.insert(relation.name);
        } else if (relation.isTable()) {
            Table& table = familyOf(relation);
            table.partitionKey.insert(table.partitionKey.end(), relation.partitionKey.begin(),
                                      relation.partitionKey.end());
            if (relation.root == oid) {
                table.name = relation.name;
                table.isPartitioned = relation.kind == 'p';
            } else {
                table.partitions.push_back({relation.name, oid, relation.condition, relation.leaves});
            }
        }
    }

    Table& familyOf(const Relation& relation) { return m_schema.tables[m_relations.at(relation.root).name]; }

    void readEach(std::string_view query, const std::vector<postgres::Value>& oids,
                  void (SchemaReader::*add)(const Relation&, catalog::Fields&))
    {
        for (auto& row : m_backend.query(query, {arrayOf(oids)}).rows) {
            catalog::Fields fields(row);
            (this->*add)(m_relations.at(fields.text()), fields);
        }
    }

    void addColumn(const Relation& relation, catalog::Fields& fields)
    {
        familyOf(relation).columns.push_back({.name = fields.text(),
                                              .isNullable = fields.flag(),
                                              .isGenerated = fields.flag(),
                                              .defaultExpression = fields.text(),
                                              .sequence = fields.text(),
                                              .type = {.sql = fields.text(),
                                                       .base = fields.text(),
                                                       .category = fields.letter<Type::Category>(),
                                                       .isArray = fields.flag(),
                                                       .modifier = fields.number(),
                                                       .labels = elementsOf(fields.text()),
                                                       .bounds = fields.letter<Type::Category>(),
                                                       .isMultirange = fields.flag(),
                                                       .attributeCount = fields.number(),
                                                       .domainChecks = elementsOf(fields.text())}});
    }

    void addConstraint(const Relation& relation, catalog::Fields& fields)
    {
        Table& table = familyOf(relation);
        const bool isCheck = fields.letter() == 'c';
        Check check{elementsOf(fields.text()), fields.text()};
        if (!isCheck) {
            const Relation& target = m_relations.at(fields.text());
            Table& parent = familyOf(target);
            const Names referred = elementsOf(fields.text());
            parent.referredColumns.insert(parent.referredColumns.end(), referred.begin(), referred.end());
            table.foreignKeys.push_back({check.columns, parent.name, target.name, referred, fields.flag()});
            return;
        }
        if (relation.name != table.name) {
            check.expression = "not (" + relation.condition + ") or " + check.expression;
            check.columns.insert(check.columns.end(), table.partitionKey.begin(), table.partitionKey.end());
        }
        table.checks.push_back(std::move(check));
    }

    void addKey(const Relation& relation, catalog::Fields& fields)
    {
        familyOf(relation).keys.push_back({elementsOf(fields.text()), fields.flag(), fields.flag(), fields.flag()});
    }

    void orderViews()
    {
        std::set<std::string> waiting;
        for (const auto& [oid, relation] : m_relations) {
            if (relation.kind == 'v' || relation.kind == 'm') {
                waiting.insert(oid);
            }
        }
        const auto isReady = [&](const std::string& oid) {
            return std::ranges::none_of(m_relations.at(oid).sources,
                                        [&](const auto& source) { return source != oid && waiting.contains(source); });
        };
        while (!waiting.empty()) {
            const auto ready = std::ranges::find_if(waiting, isReady);
            const auto next = ready == waiting.end() ? waiting.begin() : ready;
            if (const Relation& view = m_relations.at(*next); view.kind == 'm') {
                m_schema.materializedViews.push_back(view.name);
            }
            waiting.erase(next);
        }
    }

    postgres::Backend& m_backend;
    std::map<std::string, Relation> m_relations;
    Schema m_schema;
};

} // namespace

const Column* Table::column(std::string_view wanted) const
{
    const auto found = std::ranges::find(columns, wanted, &Column::name);
    return found == columns.end() ? nullptr : &*found;
}

bool Table::isUnique(const Names& among) const
{
    return std::ranges::any_of(keys, [&](const Key& key) {
        return !key.isPartial && std::ranges::all_of(key.columns, [&](const auto& part) { return has(among, part); });
    });
}

bool Table::isInKey(std::string_view wanted) const
{
    return std::ranges::any_of(keys, [&](const Key& key) { return has(key.columns, wanted); });
}

bool Table::isInForeignKey(std::string_view wanted) const
{
    return std::ranges::any_of(foreignKeys, [&](const ForeignKey& key) { return has(key.columns, wanted); });
}

Schema readSchema(postgres::Backend& backend, const PopulationPlan& plan)
{
    std::set<Name> wanted = plan.tables;
    for (const Identity& identity : plan.identities) {
        wanted.insert(identity.table);
    }
    return SchemaReader(backend).read(wanted);
}

postgres::Row project(const RowValues& row, const Names& columns)
{
    postgres::Row values;
    values.reserve(columns.size());
    for (const std::string& column : columns) {
        const auto found = row.find(column);
        values.push_back(found == row.end() ? std::nullopt : found->second);
    }
    return values;
}

} // namespace countersign::access::rows
