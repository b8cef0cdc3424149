#include "access/rows/Filler.h"

#include "access/rows/Layout.h"
#include "access/rows/Storage.h"

#include <limits>
#include <utility>

namespace countersign::access::rows {
namespace {

constexpr std::size_t mostRounds = 6;

/// Whether the key may be broken though each row was given a parent.
bool isLooselyMet(const Table& table, const ForeignKey& key)
{
    return key.target != key.parent ||
           std::ranges::any_of(key.columns, [&](const auto& name) { return table.column(name)->isGenerated; });
}

} // namespace

Filler::Filler(Workbench& bench, Schema& schema, Designer& designer, const StoreRows& store, Seed seed)
    : m_bench(bench)
    , m_schema(schema)
    , m_designer(designer)
    , m_store(store)
    , m_seed(seed)
{
}

std::map<Name, std::string> Filler::fillAll()
{
    bool mayHaveOrphans = false;
    for (Table* const table : parentsFirst()) {
        fill(*table);
        mayHaveOrphans = mayHaveOrphans || std::ranges::any_of(table->foreignKeys, [&](const auto& key) {
                             return isLooselyMet(*table, key);
                         });
    }
    for (const auto& [table, key] : m_postponed) {
        linkRows(m_bench, *table, *key, m_schema.tables.at(key->parent));
    }
    if (mayHaveOrphans || !m_postponed.empty()) {
        deleteAllOrphans();
    }
    for (const auto& [name, table] : m_schema.tables) {
        advanceSequences(m_bench, table);
    }
    return m_obstacles;
}

/// People come as early as they can, since any column might hold their ids. A circle is broken where it closes.
std::vector<Table*> Filler::parentsFirst() const
{
    std::vector<Table*> starts;
    for (auto& [name, table] : m_schema.tables) {
        starts.push_back(&table);
    }
    // A file's path may hold the key of any other row.
    std::ranges::stable_partition(starts, [this](const Table* table) { return !m_store.isObjects(*table); });
    std::ranges::stable_partition(starts, &Table::holdsPeople);

    std::vector<Table*> order;
    std::set<Name> seen;
    for (Table* const start : starts) {
        std::vector<Table*> path(seen.insert(start->name).second ? 1 : 0, start);
        while (!path.empty()) {
            const auto& keys = path.back()->foreignKeys;
            // A guess is no reason to put a table ahead of the people, whom it may well refer to.
            const auto next = std::ranges::find_if(keys, [&](const ForeignKey& key) {
                const Table& parent = m_schema.tables.at(key.parent);
                return !seen.contains(key.parent) &&
                       !(key.isImplied && std::ranges::any_of(parent.foreignKeys, [&](const auto& back) {
                             return back.parent == path.back()->name;
                         }));
            });
            if (next == keys.end()) {
                order.push_back(path.back());
                path.pop_back();
            } else {
                seen.insert(next->parent);
                path.push_back(&m_schema.tables.at(next->parent));
            }
        }
    }
    return order;
}

void Filler::fill(Table& table)
{
    readRows(m_bench, table);
    bool isTree = false;
    for (const ForeignKey& key : table.foreignKeys) {
        const bool growsFromRoots = key.parent == table.name && isOptional(table, key);
        if (isPostponed(m_schema, table, key) && !growsFromRoots) {
            m_postponed.emplace_back(&table, &key);
        }
        isTree = isTree || key.parent == table.name;
    }
    if (isTree) {
        grow(table, 2);
        grow(table, 4);
    }
    // First, so that no other row takes the name of a bucket.
    if (m_store.isObjects(table) || m_store.isBuckets(table)) {
        addToStore(table);
    }
    if (!m_store.isObjects(table)) {
        grow(table, std::numeric_limits<std::size_t>::max());
    }
    table.isFilled = true;
}

void Filler::addToStore(Table& table)
{
    const Design design = m_designer.designFor(table);
    auto obstacle = design.obstacle;
    if (!obstacle) {
        obstacle = insertRows(m_bench, table,
                              m_store.isObjects(table) ? m_store.objects(table, design, "file")
                                                       : m_store.namedBuckets(table, design));
        readRows(m_bench, table);
    }
    if (obstacle) {
        m_obstacles[table.name] = *obstacle;
    }
}

/// The design knows most constraints. Rows that break one of the others are made anew, more and more by chance.
void Filler::grow(Table& table, std::size_t limit)
{
    const Design design = m_designer.designFor(table);
    if (design.obstacle) {
        m_obstacles[table.name] = *design.obstacle;
        return;
    }
    for (std::size_t round = 0; round < mostRounds; ++round) {
        const Seed seed = mix(mix(m_seed, table.name.text()), round);
        const auto rows = composeRows(table, design, seed, round < 2 ? 0 : 1, limit);
        const auto refusal = insertRows(m_bench, table, rows);
        readRows(m_bench, table);
        if (!refusal) {
            return;
        }
        m_obstacles[table.name] = "the server refused each row that was tried: " + *refusal;
    }
}

void Filler::deleteAllOrphans()
{
    for (bool hasDeleted = true; std::exchange(hasDeleted, false);) {
        for (auto& [name, table] : m_schema.tables) {
            for (const ForeignKey& key : table.foreignKeys) {
                if (!key.isImplied && deleteOrphans(m_bench, table, key, m_schema.tables.at(key.parent))) {
                    m_obstacles[name] = "no row of " + key.target.text() + " fits its foreign key";
                    hasDeleted = true;
                }
            }
        }
    }
}

} // namespace countersign::access::rows
