#include "access/rows/Layout.h"

#include "access/rows/Composer.h"

#include <ranges>

namespace countersign::access::rows {
namespace {

constexpr std::size_t peopleCount = 6;
constexpr std::size_t mostPeople = 16;
constexpr std::size_t groupCount = 4;
constexpr std::size_t unlimited = 1000;
/// The first two parents are the busy ones in every table, so that their rows meet across tables.
constexpr std::size_t busyCount = 2;

/// The rows of one option of the first factor, or of the whole table.
struct Share {
    std::optional<std::size_t> option;
    std::size_t least = 0;
    /// Rows beyond `least` must add something.
    std::size_t most = unlimited;
};

struct Layout {
    std::vector<Share> shares;
    /// Up to this size, a new combination is worth a row.
    std::size_t roomForCombinations = 20;
    /// And up to this, a value that no row has.
    std::size_t roomForValues = 40;
};

std::vector<std::size_t> optionsOf(const Factor& factor, bool withNull)
{
    std::vector<std::size_t> indexes;
    for (std::size_t index = 0; index < factor.options.size(); ++index) {
        if (!factor.options[index].isSpare && factor.options[index].hasNull() == withNull) {
            indexes.push_back(index);
        }
    }
    return indexes;
}

/// Where a key pairs the first factor with others, as in a table of memberships: how many partners there are.
std::optional<std::size_t> partnerCount(const Table& table, const Design& design)
{
    for (const Key& key : table.keys) {
        const auto isInKey = [&](const Factor& factor) {
            return std::ranges::any_of(factor.columns, [&](const auto& column) { return has(key.columns, column); });
        };
        std::size_t partners = isInKey(design.factors.front()) ? 1 : 0;
        for (const Factor& factor : design.factors | std::views::drop(1) | std::views::filter(isInKey)) {
            const bool isEndless =
                factor.kind == Factor::Kind::Key || std::ranges::any_of(factor.options, &Option::isSpare);
            partners = isEndless ? 0 : std::min(unlimited, partners * optionsOf(factor, false).size());
        }
        if (partners > 1) {
            return partners;
        }
    }
    return std::nullopt;
}

/// At most one row for each parent. Having a row may itself be a privilege, so some go without.
std::vector<Share> sharesOfExtension(const Table& table, const Design& design, const std::vector<std::size_t>& parents)
{
    const bool isOnlyAList = table.referredColumns.empty() && !table.holdsPeople() &&
                             std::ranges::count(design.factors, true, &Factor::isTelling) == 1;
    std::vector<Share> shares;
    for (std::size_t rank = 0; rank < parents.size(); ++rank) {
        if (parents.size() == 1 || (isOnlyAList ? rank % 2 == 1 : rank != busyCount)) {
            shares.push_back({parents[rank], 1, 1});
        }
    }
    // The first rows take the constants, and a privilege would hide what the busy ones are there to show.
    std::ranges::reverse(shares);
    return shares;
}

/// The last is in no group, the busy ones are in several but never in all, and each of the others is in one.
std::vector<Share> sharesOfLinks(const std::vector<std::size_t>& parents, std::size_t partners)
{
    std::vector<Share> shares;
    for (std::size_t rank = busyCount; rank + 1 < parents.size(); ++rank) {
        shares.push_back({parents[rank], 1, 1});
    }
    for (std::size_t rank = 0; rank < std::min(busyCount, parents.size()); ++rank) {
        const std::size_t several = std::min<std::size_t>(partners - 1, 3);
        shares.push_back({parents[rank], several, rank == 0 ? partners - 1 : std::max(several, partners / 2)});
    }
    return shares;
}

/// The busy ones own every kind of row. Any table may grant something, so the others own little, and one nothing.
std::vector<Share> sharesOfOwners(const std::vector<std::size_t>& people)
{
    std::vector<Share> shares;
    for (std::size_t rank = busyCount + 1; rank < people.size(); ++rank) {
        const std::size_t count = rank + 1 == people.size() ? 2 : 1;
        shares.push_back({people[rank], count, count});
    }
    for (std::size_t rank = 0; rank < std::min(busyCount, people.size()); ++rank) {
        shares.push_back({people[rank], 2});
    }
    return shares;
}

std::vector<Share> sharesByParent(const Table& table, const Design& design)
{
    const Factor& first = design.factors.front();
    const auto parents = optionsOf(first, false);
    std::vector<Share> shares;
    if (table.isUnique(first.columns)) {
        shares = sharesOfExtension(table, design, parents);
    } else if (table.holdsPeople()) {
        return {};
    } else if (const auto partners = partnerCount(table, design);
               partners && (first.kind == Factor::Kind::Person || design.factors[1].isReference())) {
        shares = sharesOfLinks(parents, *partners);
    } else if (first.kind == Factor::Kind::Person) {
        shares = sharesOfOwners(parents);
    }
    if (const auto nobody = optionsOf(first, true); !shares.empty() && !nobody.empty()) {
        shares.push_back({nobody.front(), 2, groupCount});
    }
    return shares;
}

Layout layoutOf(const Table& table, const Design& design)
{
    const bool hasParent = !design.factors.empty() && design.factors.front().isReference();
    Layout layout{.shares = hasParent ? sharesByParent(table, design) : std::vector<Share>()};
    if (layout.shares.empty() && table.holdsPeople()) {
        layout = {{{std::nullopt, std::clamp(design.leastRows, peopleCount, mostPeople)}},
                  hasParent ? peopleCount + 2 : peopleCount,
                  mostPeople};
    } else if (layout.shares.empty()) {
        layout.shares = {
            {std::nullopt, std::clamp(design.leastRows, hasParent ? 2 * groupCount : groupCount, mostPeople)}};
        layout.roomForCombinations =
            hasParent || table.referredColumns.empty() ? layout.roomForCombinations : groupCount + 2;
    }
    layout.roomForValues += 2 * table.partitions.size();
    return layout;
}

/// Takes a row from each share in turn, for as long as any has one worth having.
class Dealer {
public:
    Dealer(const Design& design, Composer& composer, Layout layout, std::size_t size, bool reservesKeys)
        : m_design(design)
        , m_composer(composer)
        , m_layout(std::move(layout))
        , m_size(size)
        , m_reservesKeys(reservesKeys)
    {
    }

    std::vector<RowValues> deal(std::size_t limit)
    {
        // What is owed comes first, one share after another, so that each is dealt values that differ.
        for (const Share& share : m_layout.shares) {
            while (m_size < limit && sizeOf(share) < share.least && keep(m_composer.propose(share.option))) {
            }
        }
        std::vector<Share> open = m_layout.shares;
        while (!open.empty()) {
            std::erase_if(open, [&](const Share& share) {
                return m_size >= limit || sizeOf(share) >= share.most || !keep(novelRow(share));
            });
        }
        for (const Tie& tie : m_design.ties) {
            for (const std::size_t factor : tie.factors) {
                seekUnused(factor, false, std::min(limit, m_layout.roomForValues));
            }
        }
        for (std::size_t factor = 0; factor < m_design.factors.size(); ++factor) {
            if (m_design.factors[factor].isTelling && !m_design.factors[factor].isReference()) {
                seekUnused(factor, true, std::min(limit, m_layout.roomForValues));
            }
        }
        return std::move(m_rows);
    }

private:
    /// A value that needs a certain choice in an earlier column may never come up unasked.
    void seekUnused(std::size_t factor, bool isAtHome, std::size_t limit)
    {
        const std::vector<Option>& options = m_design.factors[factor].options;
        for (std::size_t option = 0; factor > 0 && option < options.size(); ++option) {
            const Wish wish{factor, option, isAtHome};
            for (const Share& share : m_layout.shares) {
                const bool isNobodys = !share.option || m_design.factors.front().options[*share.option].hasNull();
                const bool hasRoom = m_size < limit && (isNobodys || sizeOf(share) < share.most);
                if (hasRoom && !options[option].isSpare && m_composer.usesOf(wish) == 0) {
                    keep(m_composer.propose(share.option, wish));
                }
            }
        }
    }

    [[nodiscard]] std::size_t sizeOf(const Share& share) const
    {
        return share.option ? m_composer.usesOf({0, *share.option}) : m_size;
    }

    std::optional<Draft> novelRow(const Share& share)
    {
        const auto needed =
            m_size < m_layout.roomForCombinations ? Composer::Novelty::Combination : Composer::Novelty::Value;
        for (int tries = 0; tries < 3 && m_size < m_layout.roomForValues; ++tries) {
            if (auto draft = m_composer.propose(share.option); !draft || m_composer.noveltyOf(*draft) >= needed) {
                return draft;
            }
        }
        return std::nullopt;
    }

    bool keep(std::optional<Draft> draft)
    {
        if (!draft) {
            return false;
        }
        m_composer.count(*draft);
        if (m_reservesKeys) {
            m_composer.reserveKeys(draft->values);
        }
        m_rows.push_back(std::move(draft->values));
        ++m_size;
        return true;
    }

    const Design& m_design;
    Composer& m_composer;
    Layout m_layout;
    std::size_t m_size;
    bool m_reservesKeys;
    std::vector<RowValues> m_rows;
};

} // namespace

std::vector<RowValues> composeRows(const Table& table, const Design& design, Seed seed, double chance,
                                   std::size_t limit)
{
    Composer composer(table, design, seed, chance);
    composer.recallRows();
    Layout layout = layoutOf(table, design);
    // Rows that the change itself inserted must not crowd out those that tell.
    layout.roomForValues += table.rows.size();
    auto rows = Dealer(design, composer, layout, table.rows.size(), true).deal(limit);
    if (rows.empty() && table.rows.empty()) {
        layout.shares = {{std::nullopt, groupCount}};
        rows = Dealer(design, composer, layout, 0, true).deal(limit);
    }
    return rows;
}

std::vector<RowValues> composeNewRows(const Table& table, const Design& design, Seed seed)
{
    Layout layout{{}, 16, 40 + (2 * table.partitions.size())};
    if (!design.factors.empty() && design.factors.front().isReference()) {
        layout.roomForCombinations = design.factors.front().kind == Factor::Kind::Person ? 30 : 20;
        for (std::size_t option = 0; option < design.factors.front().options.size(); ++option) {
            layout.shares.push_back({option, 1});
        }
    } else {
        layout.shares.push_back({std::nullopt, 2});
    }
    Composer composer(table, design, seed);
    return Dealer(design, composer, std::move(layout), 0, false).deal(unlimited);
}

} // namespace countersign::access::rows
