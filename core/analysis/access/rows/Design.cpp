#include "access/rows/Design.h"

#include "access/rows/Literals.h"
#include "access/rows/People.h"

#include <fmt/format.h>

#include <functional>
#include <numeric>

namespace countersign::access::rows {
namespace {

/// Later parents stay childless. Without this, each level of a hierarchy would be larger than the last.
constexpr std::size_t mostParents = 12;
constexpr std::size_t mostParentsSeen = 64;
constexpr std::size_t mostTraits = 6;
constexpr std::size_t mostCheckCombinations = 8000;
constexpr std::size_t mostPartitionCombinations = 400000;

/// Returns whether it is new.
bool addOption(Factor& factor, postgres::Row values, Seed seed)
{
    for (const postgres::Value& value : values) {
        seed = value ? mix(seed, *value) : mix(seed, Seed{0});
    }
    if (std::ranges::any_of(factor.options, [&](const Option& option) { return option.traits.front() == seed; })) {
        return false;
    }
    factor.options.push_back({std::move(values), {seed}});
    return true;
}

/// A parent that a policy names by its key stays wherever it stands.
void keepFirst(std::vector<Option>& options, std::size_t count)
{
    const auto rest = options.begin() + static_cast<std::ptrdiff_t>(std::min(count, options.size()));
    options.erase(std::remove_if(rest, options.end(), [](const Option& option) { return !option.isConstant; }),
                  options.end());
}

/// A key is met once any of its columns is NULL, and the others may be shared with further keys.
void addOrphanOptions(Factor& factor, const Table& table, Seed seed)
{
    std::vector<postgres::Row> orphans{postgres::Row(factor.columns.size())};
    const auto isNullable = [&](const std::string& column) { return table.column(column)->isNullable; };
    if (!std::ranges::all_of(factor.columns, isNullable)) {
        orphans.clear();
        std::ranges::transform(factor.options, std::back_inserter(orphans), &Option::values);
    }
    for (postgres::Row& values : orphans) {
        for (std::size_t index = 0; index < values.size(); ++index) {
            values[index] = isNullable(factor.columns[index]) ? std::nullopt : values[index];
        }
        addOption(factor, std::move(values), seed);
    }
    // A tie may have room for only the first options.
    if (factor.options.size() > 2) {
        std::rotate(factor.options.begin() + 1, factor.options.end() - 1, factor.options.end());
    }
}

Factor partitionFactor(const Table& table, Seed seed)
{
    Factor factor{.kind = Factor::Kind::Partition, .columns = {partitionColumn}};
    for (const Partition& partition : table.partitions) {
        if (has(partition.leaves, partition.oid)) {
            factor.options.push_back({{partition.oid}, {mix(seed, partition.name.text())}});
        }
    }
    return factor;
}

Check routingOf(const Table& table)
{
    Check check{table.partitionKey, "case " + partitionColumn};
    check.columns.push_back(partitionColumn);
    for (const Partition& partition : table.partitions) {
        check.expression += fmt::format(" when {} then ({}) is true", partition.oid, partition.condition);
    }
    check.expression += " end";
    return check;
}

std::optional<std::size_t> factorWith(const Design& design, const std::string& column)
{
    const auto found =
        std::ranges::find_if(design.factors, [&](const Factor& factor) { return has(factor.columns, column); });
    return found == design.factors.end() ? std::nullopt : std::optional<std::size_t>(found - design.factors.begin());
}

/// Rows are shared out by the first factor. In a membership that must be the member, not whoever invited them.
void orderFactors(std::vector<Factor>& factors, const Table& table)
{
    std::ranges::stable_sort(factors, {}, &Factor::kind);
    for (const Key& key : table.keys) {
        const auto isInKey = [&](const Factor& factor) {
            return factor.isReference() && has(key.columns, factor.columns.back());
        };
        const auto first = std::ranges::find_if(factors, isInKey);
        if (first != factors.end() &&
            (first->kind == Factor::Kind::Person || std::ranges::count_if(factors, isInKey) > 1)) {
            std::rotate(factors.begin(), first, first + 1);
            return;
        }
    }
}

/// The first options of a factor as a FROM item, with the columns that no earlier factor sets.
std::string optionsAsSource(const Design& design, const Table& table, std::size_t index, std::size_t count)
{
    const Factor& factor = design.factors[index];
    Names names{fmt::format("countersign_{}", index)};
    Names tuples;
    for (std::size_t option = 0; option < count; ++option) {
        tuples.push_back(std::to_string(option));
    }
    for (std::size_t place = 0; place < factor.columns.size(); ++place) {
        const Column* const column = table.column(factor.columns[place]);
        if (factorWith(design, factor.columns[place]) != index) {
            continue;
        }
        names.push_back(factor.columns[place]);
        for (std::size_t option = 0; option < count; ++option) {
            tuples[option] += ", " + typedLiteral(factor.options[option].values[place],
                                                  column != nullptr ? column->type.sql : "int8");
        }
    }
    return fmt::format("(values ({})) f{} ({})", fmt::join(tuples, "), ("), index, columnList(names));
}

} // namespace

bool isOptional(const Table& table, const ForeignKey& key)
{
    const auto isNullable = [&](const std::string& column) { return table.column(column)->isNullable; };
    return key.isMatchFull ? std::ranges::all_of(key.columns, isNullable)
                           : std::ranges::any_of(key.columns, isNullable);
}

bool isPostponed(const Schema& schema, const Table& table, const ForeignKey& key)
{
    const Table& parent = schema.tables.at(key.parent);
    return !parent.isFilled && (key.parent != table.name || parent.rows.empty());
}

Designer::Designer(Workbench& bench, const Schema& schema, const PopulationPlan& plan)
    : m_bench(bench)
    , m_schema(schema)
    , m_constants(plan.constants)
    , m_poolMaker(bench, schema, plan)
    , m_seed(plan.seed)
{
}

const Pool& Designer::poolFor(const Table& table, const Column& column)
{
    auto& pools = m_pools[table.name];
    if (!pools.contains(column.name)) {
        pools[column.name] = m_poolMaker.poolFor(table, column);
    }
    return pools.at(column.name);
}

std::set<std::string> Designer::constantsIn(const Table& table) const
{
    std::set<std::string> constants;
    if (!m_pools.contains(table.name)) {
        return constants;
    }
    for (const auto& [column, pool] : m_pools.at(table.name)) {
        for (const RowValues& row : table.rows) {
            if (const auto held = std::ranges::find(pool.candidates, row.at(column), &Candidate::value);
                held != pool.candidates.end()) {
                constants.insert(held->constants.begin(), held->constants.end());
            }
        }
    }
    return constants;
}

Design Designer::designFor(const Table& table)
{
    Design design;
    const auto add = [&](Factor factor, const std::string& obstacle) {
        if (factor.options.empty() && !design.obstacle) {
            design.obstacle = obstacle;
        }
        design.factors.push_back(std::move(factor));
    };
    for (const ForeignKey& key : table.foreignKeys) {
        const bool isGenerated =
            std::ranges::any_of(key.columns, [&](const auto& name) { return table.column(name)->isGenerated; });
        if (!isGenerated && !isPostponed(m_schema, table, key) &&
            !(key.isImplied && m_schema.tables.at(key.parent).rows.empty())) {
            add(factorFor(table, key), fmt::format("it refers to {}, which has no rows", key.parent.text()));
        }
    }
    if (table.isPartitioned) {
        add(partitionFactor(table, m_seed), "it has no partitions");
    }
    for (const Column& column : table.columns) {
        if (column.isGenerated || factorWith(design, column.name)) {
            continue;
        }
        if (Factor factor = factorFor(table, column); !factor.options.empty() || column.defaultExpression.empty()) {
            add(std::move(factor), fmt::format("no value was found that column {} accepts", column.name));
        }
    }
    if (design.obstacle) {
        return design;
    }
    orderFactors(design.factors, table);
    design.leastRows = demandOn(table);
    for (const Check& check : table.checks) {
        if (check.columns.size() > 1 || (check.columns.size() == 1 && table.isInForeignKey(check.columns.front()))) {
            addTie(design, table, check, mostCheckCombinations);
        }
    }
    if (table.isPartitioned) {
        addTie(design, table, routingOf(table), mostPartitionCombinations);
    }
    return design;
}

Factor Designer::factorFor(const Table& table, const ForeignKey& key) const
{
    const Table& parent = m_schema.tables.at(key.parent);
    const bool isPerson = refersToPeople(m_schema, key);
    const Seed seed = mix(m_seed, columnList(key.columns));
    Factor factor{.kind = isPerson ? Factor::Kind::Person : Factor::Kind::Parent, .columns = key.columns};
    for (std::size_t index = 0; index < std::min(parent.rows.size(), mostParentsSeen); ++index) {
        const postgres::Row values = project(parent.rows[index], key.parentColumns);
        if (std::ranges::find(values, postgres::Value()) != values.end() || !addOption(factor, values, seed)) {
            continue;
        }
        Option& option = factor.options.back();
        option.lineage = lineageOf(m_schema, {&parent, index});
        option.isRemote = isRemote(m_schema, option.lineage, table);
        option.isConstant = values.size() == 1 && m_constants.contains(values.front().value_or(""));
        if (!isPerson) {
            std::ranges::copy(traitsOf(option.lineage, seed), std::back_inserter(option.traits));
        }
    }
    if (describesPeople(m_schema, table) && !table.isUnique(key.columns)) {
        std::ranges::stable_partition(factor.options, std::logical_not(), &Option::isRemote);
        keepFirst(factor.options, mostGroupsOfPeople);
    } else {
        keepFirst(factor.options, isPerson ? 2 * mostParents : mostParents);
    }
    if (isOptional(table, key)) {
        addOrphanOptions(factor, table, seed);
    }
    return factor;
}

Factor Designer::factorFor(const Table& table, const Column& column)
{
    const Pool& pool = poolFor(table, column);
    const bool awaitsParent = std::ranges::any_of(table.foreignKeys, [&](const ForeignKey& key) {
        return has(key.columns, column.name) && isPostponed(m_schema, table, key) && isOptional(table, key);
    });
    Factor factor{.kind = pool.isKey ? Factor::Kind::Key : Factor::Kind::Plain,
                  .columns = {column.name},
                  .isTelling = !pool.isKey && m_poolMaker.isMentioned(column.name)};
    const Seed seed = mix(mix(m_seed, table.name.text()), column.name);
    if (awaitsParent && column.isNullable) {
        addOption(factor, {std::nullopt}, seed);
        return factor;
    }
    for (const Candidate& candidate : pool.candidates) {
        factor.options.push_back({{candidate.value},
                                  {candidate.value ? mix(seed, *candidate.value) : seed},
                                  candidate.isSpare,
                                  !candidate.constants.empty()});
    }
    return factor;
}

std::size_t Designer::demandOn(const Table& table) const
{
    std::size_t demand = 0;
    for (const auto& entry : m_schema.tables) {
        const Table& child = entry.second;
        const auto extends = [&](const ForeignKey& key) {
            return key.parent == table.name && child.isUnique(key.columns);
        };
        if (std::ranges::none_of(child.foreignKeys, extends)) {
            continue;
        }
        for (const Column& column : child.columns) {
            // One parent goes without.
            demand = std::max(demand, m_poolMaker.labelCount(child, column) + 1);
        }
    }
    return demand;
}

/// The row's ancestors, nearest first, and then its own labels and flags.
std::vector<Trait> Designer::traitsOf(const Lineage& lineage, Seed seed) const
{
    const Table& table = *lineage.front().table;
    const RowValues& row = lineage.front().row();
    std::vector<Trait> traits;
    for (std::size_t place = 1; place < lineage.size(); ++place) {
        traits.push_back(mix(mix(seed, lineage[place].table->name.text()), lineage[place].index));
    }
    for (const Column& column : table.columns) {
        const bool isLabel = column.type.category == Type::Category::Boolean || !column.type.labels.empty();
        if (isLabel && m_poolMaker.isMentioned(column.name)) {
            traits.push_back(mix(mix(seed, column.name), arrayOf({row.at(column.name)})));
        }
    }
    traits.resize(std::min(traits.size(), mostTraits));
    return traits;
}

/// Asks the server which combinations meet the check. Where it cannot say, inserting will show.
void Designer::addTie(Design& design, const Table& table, const Check& check, std::size_t limit)
{
    std::map<std::size_t, std::size_t> counts;
    for (const std::string& column : check.columns) {
        const auto factor = factorWith(design, column);
        if (!factor) {
            return;
        }
        counts[*factor] = design.factors[*factor].options.size();
    }
    const auto times = [](double product, const auto& entry) { return product * static_cast<double>(entry.second); };
    while (std::accumulate(counts.begin(), counts.end(), 1.0, times) > static_cast<double>(limit)) {
        --std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->second;
    }
    Tie tie;
    Names picks;
    Names sources;
    for (const auto& [factor, count] : counts) {
        tie.factors.push_back(factor);
        picks.push_back(fmt::format("countersign_{}", factor));
        sources.push_back(optionsAsSource(design, table, factor, count));
    }
    const auto result = m_bench.attempt(fmt::format("select {} from {} where ({}) is not false", fmt::join(picks, ", "),
                                                    fmt::join(sources, ", "), check.expression));
    if (!result) {
        return;
    }
    for (const postgres::Row& row : result->rows) {
        std::ranges::transform(row, std::back_inserter(tie.allowed.emplace_back()),
                               [](const auto& pick) { return std::stoul(pick.value_or("")); });
    }
    if (tie.allowed.empty()) {
        design.obstacle = "no values were found that meet " + check.expression;
    }
    design.ties.push_back(std::move(tie));
}

} // namespace countersign::access::rows
