#pragma once

#include "access/rows/Design.h"

#include <unordered_map>

namespace countersign::access::rows {

struct Draft {
    RowValues values;
    /// An option of each factor so far.
    std::vector<std::size_t> picks;
};

/// An option that a row must have.
struct Wish {
    std::size_t factor = 0;
    std::size_t option = 0;
    /// Whether the row must be at home as well.
    bool isAtHome = false;
};

/// Makes rows one at a time, each as unlike the earlier ones as the constraints allow.
///
/// A row is at home if it has all its parents, they belong together, and people are in their groups. Rules grant
/// little on any other row, and chance alone would make few such.
class Composer {
public:
    /// What a row would add to those that are there.
    enum class Novelty { None, Combination, Value };

    /// Avoids the keys of the table's rows. `chance`, from 0 to 1, is how far luck outweighs variety.
    Composer(const Table& table, const Design& design, Seed seed, double chance = 0);

    /// Counts the table's rows as made.
    void recallRows();

    /// `first` fixes the option of the first factor. Absent if no valid row was found.
    [[nodiscard]] std::optional<Draft> propose(std::optional<std::size_t> first, std::optional<Wish> wish = {});
    [[nodiscard]] Novelty noveltyOf(const Draft& draft) const;
    /// Later rows will differ from it.
    void count(const Draft& draft);
    /// Later rows will not conflict with it.
    void reserveKeys(const RowValues& row);

    /// How many rows fulfil it.
    [[nodiscard]] std::size_t usesOf(const Wish& wish) const;

private:
    /// A place in the search: a part of a row, and the ways to go on from it.
    struct Step {
        Draft draft;
        /// By option of the next factor. Infinite for those that are barred or have been tried.
        std::vector<double> costs;
    };

    [[nodiscard]] Step stepFrom(Draft draft, const std::vector<Wish>& wishes) const;
    void barUnsupported(Step& step, const Tie& tie, const std::vector<Wish>& wishes) const;
    [[nodiscard]] double costOf(const Draft& draft, std::size_t index) const;
    [[nodiscard]] bool strays(const Draft& draft, std::size_t factor, const Option& option) const;
    [[nodiscard]] double familiarity(const Option& one, const Option& other) const;
    [[nodiscard]] std::optional<Draft> extended(Draft draft, std::size_t index) const;
    [[nodiscard]] Trait combinationOf(const Draft& draft, std::size_t factorCount) const;
    [[nodiscard]] const Option& picked(const Draft& draft, std::size_t factor) const;
    [[nodiscard]] std::size_t uses(Trait trait) const;

    const Table& m_table;
    const Design& m_design;
    Seed m_seed;
    double m_chance;
    /// Of traits, of pairs of them, and of whole combinations.
    std::unordered_map<Trait, std::size_t> m_uses;
    /// For each of the table's keys.
    std::vector<std::set<postgres::Row>> m_takenKeys;
};

} // namespace countersign::access::rows
