#include "access/rows/Composer.h"

#include <limits>

namespace countersign::access::rows {
namespace {

constexpr int mostSearchSteps = 400;
constexpr Trait atHome = mix(0, "at home");

// What an option costs, from the gravest to the slightest.
constexpr double barred = std::numeric_limits<double>::infinity();
constexpr double spareCost = 1e6;
constexpr double strayCost = 1e4;
constexpr double repeatCost = 1e3;
constexpr double ordinaryCost = 100;
constexpr double combinationCost = 8;
constexpr double firstFactorCost = 4;
constexpr double useCost = 0.05;
constexpr double tieBreakCost = 0.04;

std::optional<std::size_t> takeCheapest(std::vector<double>& costs)
{
    const auto cheapest = std::min_element(costs.begin(), costs.end());
    if (cheapest == costs.end() || *cheapest == barred) {
        return std::nullopt;
    }
    *cheapest = barred;
    return static_cast<std::size_t>(cheapest - costs.begin());
}

/// Grows with the count, but the first time matters most.
double wearOf(std::size_t count)
{
    return static_cast<double>(count) / static_cast<double>(count + 1);
}

} // namespace

Composer::Composer(const Table& table, const Design& design, Seed seed, double chance)
    : m_table(table)
    , m_design(design)
    , m_seed(seed)
    , m_chance(chance)
    , m_takenKeys(table.keys.size())
{
    for (const RowValues& row : table.rows) {
        reserveKeys(row);
    }
    // Sends the search straight to a free key.
    for (const Factor& factor : design.factors) {
        if (factor.kind != Factor::Kind::Key) {
            continue;
        }
        std::set<postgres::Value> taken;
        for (const RowValues& row : table.rows) {
            taken.insert(row.at(factor.columns.front()));
        }
        for (const Option& option : factor.options) {
            m_uses[option.traits.front()] += taken.count(option.values.front());
        }
    }
}

void Composer::recallRows()
{
    for (const RowValues& row : m_table.rows) {
        Draft draft;
        std::vector<Trait> known;
        for (const Factor& factor : m_design.factors) {
            const auto option = std::ranges::find(factor.options, project(row, factor.columns), &Option::values);
            if (option != factor.options.end()) {
                draft.picks.push_back(static_cast<std::size_t>(option - factor.options.begin()));
                known.push_back(option->traits.front());
            }
        }
        if (known.size() == m_design.factors.size()) {
            count(draft);
        } else {
            std::ranges::for_each(known, [this](Trait trait) { ++m_uses[trait]; });
        }
    }
}

std::optional<Draft> Composer::propose(std::optional<std::size_t> first, std::optional<Wish> wish)
{
    if (m_design.factors.empty()) {
        return Draft{};
    }
    std::vector<Wish> wishes;
    if (first) {
        wishes.push_back({0, *first});
    }
    if (wish) {
        wishes.push_back(*wish);
    }
    m_seed = mix(m_seed, Seed{0});
    std::vector<Step> path;
    path.push_back(stepFrom({}, wishes));
    for (int steps = 0; steps < mostSearchSteps && !path.empty();) {
        const std::optional<std::size_t> option = takeCheapest(path.back().costs);
        if (!option) {
            path.pop_back();
            continue;
        }
        auto draft = extended(path.back().draft, *option);
        if (draft && draft->picks.size() == m_design.factors.size()) {
            return draft;
        }
        if (draft) {
            path.push_back(stepFrom(std::move(*draft), wishes));
            ++steps;
        }
    }
    return std::nullopt;
}

Composer::Step Composer::stepFrom(Draft draft, const std::vector<Wish>& wishes) const
{
    const std::size_t next = draft.picks.size();
    const std::size_t count = m_design.factors[next].options.size();
    Step step{std::move(draft), std::vector<double>(count)};
    for (const Wish& wish : wishes) {
        for (std::size_t index = 0; wish.factor == next && index < count; ++index) {
            if (index != wish.option) {
                step.costs[index] = barred;
            }
        }
        for (std::size_t index = 0; wish.isAtHome && m_design.factors[next].isReference() && index < count; ++index) {
            const Option& option = m_design.factors[next].options[index];
            if (option.hasNull() || strays(step.draft, next, option)) {
                step.costs[index] = barred;
            }
        }
    }
    for (const Tie& tie : m_design.ties) {
        barUnsupported(step, tie, wishes);
    }
    for (std::size_t index = 0; index < count; ++index) {
        step.costs[index] += step.costs[index] < barred ? costOf(step.draft, index) : 0;
    }
    return step;
}

/// Bars the options of the next factor with which the tie could no longer be met.
void Composer::barUnsupported(Step& step, const Tie& tie, const std::vector<Wish>& wishes) const
{
    const auto placeOf = [&](std::size_t factor) {
        return static_cast<std::size_t>(std::ranges::find(tie.factors, factor) - tie.factors.begin());
    };
    const std::size_t place = placeOf(step.draft.picks.size());
    if (place == tie.factors.size()) {
        return;
    }
    std::vector<std::pair<std::size_t, std::size_t>> settled;
    for (const Wish& wish : wishes) {
        if (placeOf(wish.factor) < tie.factors.size()) {
            settled.emplace_back(placeOf(wish.factor), wish.option);
        }
    }
    for (std::size_t earlier = 0; earlier < place; ++earlier) {
        settled.emplace_back(earlier, step.draft.picks[tie.factors[earlier]]);
    }
    std::vector<double> costs(step.costs.size(), barred);
    for (const auto& combination : tie.allowed) {
        std::size_t agreeing = 0;
        while (agreeing < settled.size() && combination[settled[agreeing].first] == settled[agreeing].second) {
            ++agreeing;
        }
        if (agreeing == settled.size()) {
            costs[combination[place]] = step.costs[combination[place]];
        }
    }
    step.costs = std::move(costs);
}

double Composer::costOf(const Draft& draft, std::size_t index) const
{
    const Factor& factor = m_design.factors[draft.picks.size()];
    const Option& option = factor.options[index];
    const auto used = static_cast<double>(uses(option.traits.front()));
    const double luck = static_cast<double>(mix(m_seed, option.traits.front()) % 1024) / 1024;
    const double cost = luck * (tieBreakCost + (m_chance * 2 * repeatCost));
    if (factor.kind == Factor::Kind::Key) {
        return cost + (used * spareCost) + static_cast<double>(index);
    }
    double wear = (option.isSpare ? spareCost : 0) + (used > 0 ? repeatCost : 0) + (used * useCost);
    // Half the rows stay at home if they can.
    if (m_seed % 2 == 0 && strays(draft, draft.picks.size(), option)) {
        wear += strayCost;
    }
    // A table whose size its parents decide may have no room for every value.
    if (m_design.factors.front().isReference() && (used > 0 || !option.isConstant)) {
        wear += ordinaryCost;
    }
    if (factor.isTelling && !option.isSpare) {
        wear += combinationCost * wearOf(uses(mix(combinationOf(draft, draft.picks.size()), option.traits.front())));
        for (std::size_t earlier = 0; earlier < draft.picks.size(); ++earlier) {
            if (m_design.factors[earlier].isTelling) {
                wear += (earlier == 0 ? firstFactorCost : 1) * familiarity(picked(draft, earlier), option);
            }
        }
    }
    return cost + wear;
}

bool Composer::strays(const Draft& draft, std::size_t factor, const Option& option) const
{
    for (std::size_t earlier = 0; earlier < factor && !option.lineage.empty(); ++earlier) {
        if (areStrangers(picked(draft, earlier).lineage, option.lineage)) {
            return true;
        }
    }
    return option.isRemote;
}

double Composer::familiarity(const Option& one, const Option& other) const
{
    double sum = 0;
    for (const Trait left : one.traits) {
        for (const Trait right : other.traits) {
            sum += wearOf(uses(mix(left, right)));
        }
    }
    return sum / static_cast<double>(one.traits.size() * other.traits.size());
}

std::optional<Draft> Composer::extended(Draft draft, std::size_t index) const
{
    const Factor& factor = m_design.factors[draft.picks.size()];
    draft.picks.push_back(index);
    for (std::size_t place = 0; place < factor.columns.size(); ++place) {
        const postgres::Value& value = factor.options[index].values[place];
        if (draft.values.try_emplace(factor.columns[place], value).first->second != value) {
            return std::nullopt;
        }
    }
    for (std::size_t key = 0; key < m_table.keys.size(); ++key) {
        const Names& columns = m_table.keys[key].columns;
        const bool isComplete =
            std::ranges::all_of(columns, [&](const auto& column) { return draft.values.contains(column); });
        if (isComplete && m_takenKeys[key].contains(project(draft.values, columns))) {
            return std::nullopt;
        }
    }
    return draft;
}

/// Only the first parent counts unless it is a person. A table that paired all its parents would link all to all.
Trait Composer::combinationOf(const Draft& draft, std::size_t factorCount) const
{
    Trait combination = 0;
    for (std::size_t index = 0; index < factorCount; ++index) {
        const Factor& factor = m_design.factors[index];
        const bool isFurtherParent =
            index > 0 && factor.isReference() && m_design.factors.front().kind == Factor::Kind::Parent;
        if (factor.isTelling && !isFurtherParent && !picked(draft, index).isSpare) {
            combination = mix(combination, picked(draft, index).traits.front());
        }
    }
    return combination;
}

Composer::Novelty Composer::noveltyOf(const Draft& draft) const
{
    for (std::size_t factor = 0; factor < draft.picks.size(); ++factor) {
        if (const Option& option = picked(draft, factor); !option.isSpare && uses(option.traits.front()) == 0) {
            return Novelty::Value;
        }
    }
    return uses(combinationOf(draft, draft.picks.size())) == 0 ? Novelty::Combination : Novelty::None;
}

void Composer::count(const Draft& draft)
{
    bool isAtHome = true;
    for (std::size_t factor = 0; factor < draft.picks.size() && isAtHome; ++factor) {
        const Option& option = picked(draft, factor);
        isAtHome = !m_design.factors[factor].isReference() || !(option.hasNull() || strays(draft, factor, option));
    }
    std::vector<Trait> earlier;
    for (std::size_t factor = 0; factor < draft.picks.size(); ++factor) {
        const std::vector<Trait>& traits = picked(draft, factor).traits;
        ++m_uses[traits.front()];
        m_uses[mix(atHome, traits.front())] += isAtHome ? 1 : 0;
        if (!m_design.factors[factor].isTelling) {
            continue;
        }
        ++m_uses[mix(combinationOf(draft, factor), traits.front())];
        for (const Trait left : earlier) {
            for (const Trait right : traits) {
                ++m_uses[mix(left, right)];
            }
        }
        earlier.insert(earlier.end(), traits.begin(), traits.end());
    }
    m_uses.try_emplace(combinationOf(draft, draft.picks.size()), 1);
}

void Composer::reserveKeys(const RowValues& row)
{
    for (std::size_t index = 0; index < m_table.keys.size(); ++index) {
        const Key& key = m_table.keys[index];
        postgres::Row values = project(row, key.columns);
        const bool isExempt = key.areNullsDistinct && std::ranges::find(values, postgres::Value()) != values.end();
        if (!key.isPartial && !isExempt) {
            m_takenKeys[index].insert(std::move(values));
        }
    }
}

std::size_t Composer::usesOf(const Wish& wish) const
{
    const Trait trait = m_design.factors[wish.factor].options[wish.option].traits.front();
    return uses(wish.isAtHome ? mix(atHome, trait) : trait);
}

const Option& Composer::picked(const Draft& draft, std::size_t factor) const
{
    return m_design.factors[factor].options[draft.picks[factor]];
}

std::size_t Composer::uses(Trait trait) const
{
    const auto found = m_uses.find(trait);
    return found == m_uses.end() ? 0 : found->second;
}

} // namespace countersign::access::rows
