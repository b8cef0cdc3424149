#include "access/rows/Composer.h"

namespace countersign::access::rows {
namespace {

constexpr int mostSearchSteps = 400;

// What an option costs, from the gravest to the slightest.
constexpr double spareCost = 1e6;
constexpr double repeatCost = 1e3;
constexpr double combinationCost = 8;
constexpr double firstFactorCost = 4;
constexpr double useCost = 0.05;
constexpr double tieBreakCost = 0.04;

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

std::optional<Draft> Composer::propose(std::optional<std::size_t> first)
{
    struct Step {
        Draft draft;
        /// The best one last.
        std::vector<std::size_t> untried;
    };

    if (m_design.factors.empty()) {
        return Draft{};
    }
    m_seed = mix(m_seed, Seed{0});
    std::vector<Step> path{{{}, rankedOptions({})}};
    std::erase_if(path.front().untried, [&](std::size_t option) { return first && option != *first; });
    for (int steps = 0; steps < mostSearchSteps && !path.empty();) {
        if (path.back().untried.empty()) {
            path.pop_back();
            continue;
        }
        auto draft = extended(path.back().draft, path.back().untried.back());
        path.back().untried.pop_back();
        if (draft && draft->picks.size() == m_design.factors.size()) {
            return draft;
        }
        if (draft) {
            path.push_back({*draft, rankedOptions(*draft)});
            ++steps;
        }
    }
    return std::nullopt;
}

std::vector<std::size_t> Composer::rankedOptions(const Draft& draft) const
{
    const std::vector<bool> isSupported = supportedOptions(draft);
    std::vector<std::pair<double, std::size_t>> costs;
    for (std::size_t index = 0; index < isSupported.size(); ++index) {
        if (isSupported[index]) {
            costs.emplace_back(costOf(draft, index), index);
        }
    }
    std::sort(costs.rbegin(), costs.rend());
    std::vector<std::size_t> ranked;
    ranked.reserve(costs.size());
    for (const auto& cost : costs) {
        ranked.push_back(cost.second);
    }
    return ranked;
}

/// Those of the next factor with which every tie can still be met.
std::vector<bool> Composer::supportedOptions(const Draft& draft) const
{
    const std::size_t next = draft.picks.size();
    std::vector<bool> isSupported(m_design.factors[next].options.size(), true);
    for (const Tie& tie : m_design.ties) {
        const auto place = static_cast<std::size_t>(std::ranges::find(tie.factors, next) - tie.factors.begin());
        if (place == tie.factors.size()) {
            continue;
        }
        std::vector<bool> remains(isSupported.size());
        for (const auto& combination : tie.allowed) {
            std::size_t agreeing = 0;
            while (agreeing < place && combination[agreeing] == draft.picks[tie.factors[agreeing]]) {
                ++agreeing;
            }
            if (agreeing == place) {
                remains[combination[place]] = isSupported[combination[place]];
            }
        }
        isSupported = std::move(remains);
    }
    return isSupported;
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
    std::vector<Trait> earlier;
    for (std::size_t factor = 0; factor < draft.picks.size(); ++factor) {
        const std::vector<Trait>& traits = picked(draft, factor).traits;
        ++m_uses[traits.front()];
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

std::size_t Composer::usesOfFirst(std::size_t option) const
{
    return uses(m_design.factors.front().options[option].traits.front());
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
