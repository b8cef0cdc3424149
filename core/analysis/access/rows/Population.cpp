#include "access/rows/Population.h"

#include "access/rows/Filler.h"
#include "access/rows/Layout.h"
#include "access/rows/People.h"
#include "access/rows/Storage.h"

namespace countersign::access {

/// Everything is worked out at the start, since the backend acts as a persona by the time that it is asked for.
class Population::Parts {
public:
    struct Relation {
        std::optional<std::string> whyEmpty;
        std::vector<RowValues> newRows;
        std::map<std::string, std::vector<postgres::Value>> values;
    };

    Parts(postgres::Backend& backend, const PopulationPlan& plan)
        : m_untakenConstants(plan.constants)
    {
        try {
            rows::Workbench bench(backend);
            rows::Schema schema = rows::readSchema(backend, plan);
            populate(bench, schema, plan);
            bench.keep();
        } catch (const postgres::QueryError& error) {
            m_relations.clear();
            m_untakenConstants = plan.constants;
            m_other.whyEmpty = std::string("no rows could be generated: ") + error.what();
        }
    }

    [[nodiscard]] const Relation& relation(const Name& name) const
    {
        const auto found = m_relations.find(name);
        return found == m_relations.end() ? m_other : found->second;
    }

    [[nodiscard]] const std::set<std::string>& untakenConstants() const { return m_untakenConstants; }

private:
    void populate(rows::Workbench& bench, rows::Schema& schema, const PopulationPlan& plan)
    {
        rows::findPeople(schema, plan.identities);
        rows::Designer designer(bench, schema, plan);
        const rows::StoreRows store(schema, plan);
        auto obstacles = rows::Filler(bench, schema, designer, store, plan.seed).fillAll();
        for (const auto& [name, table] : schema.tables) {
            const rows::Design design = designer.designFor(table);
            Relation relation = describe(bench, table, design, store, plan.seed);
            if (store.isObjects(table) && !table.rows.empty()) {
                std::ranges::for_each(store.constants(),
                                      [this](const auto& taken) { m_untakenConstants.erase(taken); });
            }
            if (table.rows.empty()) {
                relation.whyEmpty =
                    obstacles.try_emplace(name, "no row was found that meets all its constraints").first->second;
            }
            addFamily(table, relation);
            for (const std::string& constant : designer.constantsIn(table)) {
                m_untakenConstants.erase(constant);
            }
        }
        for (const Name& view : schema.materializedViews) {
            const bool isRefreshed = bench.attempt("refresh materialized view " + view.sql()).has_value();
            m_relations[view].whyEmpty =
                isRefreshed ? whyViewIsEmpty(bench, view) : "it could not be refreshed: " + bench.refusal();
        }
        for (const Name& view : schema.views) {
            m_relations[view].whyEmpty = whyViewIsEmpty(bench, view);
        }
        for (const Name& table : schema.foreignTables) {
            m_relations[table].whyEmpty = "it is a foreign table, whose rows are elsewhere";
        }
    }

    static std::optional<std::string> whyViewIsEmpty(rows::Workbench& bench, const Name& view)
    {
        const auto result = bench.attempt("select from " + view.sql() + " limit 1");
        if (!result) {
            return "it could not be read: " + bench.refusal();
        }
        return result->rows.empty() ? std::optional<std::string>("its query selects none of the generated rows")
                                    : std::nullopt;
    }

    static Relation describe(rows::Workbench& bench, const rows::Table& table, const rows::Design& design,
                             const rows::StoreRows& store, rows::Seed seed)
    {
        Relation relation;
        if (design.obstacle) {
            return relation;
        }
        relation.newRows = store.isObjects(table)
                               ? store.objects(table, design, "upload")
                               : rows::composeNewRows(table, design, rows::mix(seed, table.name.text()));
        const bool isFullyDesigned =
            std::ranges::none_of(table.columns, &rows::Column::isGenerated) && table.checks.empty() &&
            !table.isPartitioned &&
            std::ranges::all_of(table.keys, [](const rows::Key& key) { return key.isPlain && !key.isPartial; });
        std::erase_if(relation.newRows,
                      [&](const RowValues& row) { return !isFullyDesigned && !rows::canInsert(bench, table, row); });
        if (store.isObjects(table)) {
            relation.values = store.moves(relation.newRows);
        }
        for (const rows::Factor& factor : design.factors) {
            for (std::size_t place = 0; place < factor.columns.size(); ++place) {
                relation.values.try_emplace(factor.columns[place], valuesOf(table, factor, place));
            }
        }
        relation.values.erase(rows::partitionColumn);
        return relation;
    }

    static std::vector<postgres::Value> valuesOf(const rows::Table& table, const rows::Factor& factor,
                                                 std::size_t place)
    {
        const std::string& column = factor.columns[place];
        std::vector<postgres::Value> values;
        bool lacksFreshValue = table.isInKey(column);
        for (const rows::Option& option : factor.options) {
            const postgres::Value& value = option.values[place];
            const bool isFresh = value && std::ranges::none_of(table.rows, [&](const RowValues& row) {
                                     return row.at(column) == value;
                                 });
            const bool isUsual = !option.isSpare && (factor.kind != rows::Factor::Kind::Key || !value);
            if ((isUsual || (isFresh && lacksFreshValue)) && std::ranges::find(values, value) == values.end()) {
                values.push_back(value);
                lacksFreshValue = lacksFreshValue && !isFresh;
            }
        }
        // A policy on the people's own table lets through only the actor's id, taken though that is.
        for (const RowValues& row : table.rows) {
            if (rows::has(table.identityColumns, column) && std::ranges::find(values, row.at(column)) == values.end()) {
                values.push_back(row.at(column));
            }
        }
        return values;
    }

    void addFamily(const rows::Table& table, const Relation& whole)
    {
        const auto add = [&](const Name& name, const auto& holds) {
            Relation& relation = m_relations[name] = whole;
            std::erase_if(relation.newRows, [&](const RowValues& row) { return !holds(row); });
            for (RowValues& row : relation.newRows) {
                row.erase(rows::partitionColumn);
            }
            if (!whole.whyEmpty && std::ranges::none_of(table.rows, holds)) {
                relation.whyEmpty = "none of the generated rows falls within its bounds";
            }
        };
        add(table.name, [](const RowValues&) { return true; });
        for (const rows::Partition& partition : table.partitions) {
            add(partition.name, [&](const RowValues& row) {
                return rows::has(partition.leaves, row.at(rows::partitionColumn).value_or(""));
            });
        }
    }

    std::map<Name, Relation> m_relations;
    Relation m_other{.whyEmpty = "it is not among the relations that were filled"};
    std::set<std::string> m_untakenConstants;
};

Population::Population(postgres::Backend& backend, const PopulationPlan& plan)
    : m_parts(std::make_unique<Parts>(backend, plan))
{
}

Population::Population(Population&& other) noexcept = default;
Population& Population::operator=(Population&& other) noexcept = default;
Population::~Population() = default;

std::optional<std::string> Population::whyEmpty(const Name& table) const
{
    return m_parts->relation(table).whyEmpty;
}

std::vector<RowValues> Population::newRows(const Name& table) const
{
    return m_parts->relation(table).newRows;
}

std::vector<postgres::Value> Population::valuesFor(const Name& table, const std::string& column) const
{
    const auto& values = m_parts->relation(table).values;
    const auto found = values.find(column);
    return found == values.end() ? std::vector<postgres::Value>() : found->second;
}

std::set<std::string> Population::untakenConstants() const
{
    return m_parts->untakenConstants();
}

} // namespace countersign::access
