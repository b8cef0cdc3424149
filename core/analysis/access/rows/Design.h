#pragma once

#include "access/rows/Lineage.h"
#include "access/rows/Pool.h"
#include "access/rows/Seed.h"

namespace countersign::access::rows {

/// Names one fact about a row, such as "its document belongs to the second team".
using Trait = Seed;

struct Option {
    postgres::Row values;
    /// The option itself, and then what is true of the parent that it refers to.
    std::vector<Trait> traits;
    bool isSpare = false;
    /// Whether it stands for a constant of the plan.
    bool isConstant = false;
    /// Of the parent that it refers to.
    Lineage lineage;
    bool isRemote = false;

    [[nodiscard]] bool hasNull() const { return std::ranges::find(values, postgres::Value()) != values.end(); }
};

/// One choice to be made for each row: a parent, a partition, or the value of a column.
struct Factor {
    /// In the order in which they are chosen.
    enum class Kind { Person, Partition, Parent, Plain, Key };

    Kind kind = Kind::Plain;
    Names columns;
    std::vector<Option> options;
    /// Whether access may depend on it, so that it is worth combining with the others.
    bool isTelling = true;

    [[nodiscard]] bool isReference() const { return kind == Kind::Person || kind == Kind::Parent; }
};

/// A condition on several factors, as the combinations of their options that meet it.
struct Tie {
    std::vector<std::size_t> factors;
    std::vector<std::vector<std::size_t>> allowed;
};

/// All that a table's rows can be made of.
struct Design {
    std::vector<Factor> factors;
    std::vector<Tie> ties;
    /// What the tables that extend this one need, having at most a row for each of its own.
    std::size_t leastRows = 0;
    /// Why no row can be made, where that is plain already.
    std::optional<std::string> obstacle;
};

/// Makes designs from the rows that the schema's tables have at the time.
class Designer {
public:
    Designer(Workbench& bench, const Schema& schema, const PopulationPlan& plan);

    /// Foreign keys to tables that are yet to be filled get NULL, or a stand-in value.
    Design designFor(const Table& table);
    const Pool& poolFor(const Table& table, const Column& column);
    /// Those of the plan that the table's rows hold.
    [[nodiscard]] std::set<std::string> constantsIn(const Table& table) const;

private:
    [[nodiscard]] Factor factorFor(const Table& table, const ForeignKey& key) const;
    Factor factorFor(const Table& table, const Column& column);
    [[nodiscard]] std::vector<Trait> traitsOf(const Lineage& lineage, Seed seed) const;
    [[nodiscard]] std::size_t demandOn(const Table& table) const;
    void addTie(Design& design, const Table& table, const Check& check, std::size_t limit);

    Workbench& m_bench;
    const Schema& m_schema;
    const std::set<std::string>& m_constants;
    PoolMaker m_poolMaker;
    Seed m_seed;
    std::map<Name, std::map<std::string, Pool>> m_pools;
};

/// Whether the key cannot be met yet, because it closes a circle.
bool isPostponed(const Schema& schema, const Table& table, const ForeignKey& key);

/// Whether a row may go without a parent.
bool isOptional(const Table& table, const ForeignKey& key);

} // namespace countersign::access::rows
