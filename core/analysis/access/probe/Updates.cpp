#include "access/probe/Edits.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::access {
namespace {

/// For each actor, how many rows on each side of the rule get every edit. All rows get the mildest.
constexpr std::size_t variedRows = 4;

struct TriedEdit {
    Edit edit;
    Attempt attempt;
    Effect effect;
    /// After triggers. Absent where it is not known.
    std::optional<Record> stored;
};

class UpdateProbe {
public:
    explicit UpdateProbe(Probe& probe)
        : m_probe(probe)
        , m_specimen(probe.specimen)
        , m_edits(probe)
        , m_allowed(probe.allowed(probe.rows))
    {
    }

    void run()
    {
        for (const auto& row : m_probe.rows) {
            m_probe.miss(row);
        }
        if (m_edits.isEmpty() || m_probe.rows.empty()) {
            return;
        }
        tryMildest();
        tryVaried();
        if (m_specimen.isView()) {
            sweepView();
        }
        std::vector<Record> outcomes;
        for (const auto& tried : m_tried) {
            outcomes.push_back(tried.edit.intended);
            if (tried.stored && tried.stored != tried.edit.intended) {
                outcomes.push_back(*tried.stored);
            }
        }
        m_allowedAfterwards = m_probe.allowedAfterwards(outcomes);
        for (const auto& tried : m_tried) {
            judgeReach(tried);
        }
        for (const auto& tried : m_tried) {
            judgeGrant(tried);
        }
    }

private:
    void tryMildest()
    {
        const Attempt sweep{m_edits.mildest(m_probe.rows.front()).statement(m_specimen), {}};
        const bool reachesAny = m_probe.isPrivileged() && m_probe.write({sweep}).at(0).kind != Effect::Kind::Nothing;
        std::vector<Edit> edits;
        std::vector<Record> states;
        for (const auto& row : m_probe.rows) {
            if (reachesAny || m_allowed.contains(row)) {
                edits.push_back(m_edits.mildest(row));
            }
            if (m_allowed.contains(row)) {
                states.insert(states.end(), {row, edits.back().intended});
            }
        }
        // What the rules let the actor find, it must be able to update the usual way.
        m_findable = m_probe.findable(states);
        attempt(edits,
                [&](const Edit& edit) { return m_findable.contains(*edit.row) && m_findable.contains(edit.intended); });
    }

    void tryVaried()
    {
        std::set<const Record*> reached;
        for (const auto& tried : m_tried) {
            if (tried.effect.kind != Effect::Kind::Nothing) {
                reached.insert(tried.edit.row);
            }
        }
        std::vector<Edit> edits;
        std::map<std::pair<bool, bool>, std::size_t> counts;
        std::set<Record> kinds;
        const auto telling =
            m_specimen.placesWhere([](const auto& column) { return column.isTelling && !column.isSerial; });
        for (const auto& row : m_probe.rows) {
            const bool isReached = reached.contains(&row);
            // Where the rule demands a certain change, only that change shows that a row is out of reach.
            const bool isAllowed = m_allowed.contains(row);
            const bool isWorthIt =
                (isReached || isAllowed || m_specimen.rewritesWrites) && kinds.insert(project(row, telling)).second;
            const auto count = isWorthIt ? ++counts[{isAllowed, isReached}] : variedRows + 1;
            if (count <= (isReached ? 2 : 1)) {
                std::ranges::move(m_edits.ofEachColumn(row), std::back_inserter(edits));
            }
            if ((isReached || isAllowed) && count <= variedRows) {
                std::ranges::move(m_edits.ofTellingValues(row), std::back_inserter(edits));
            }
            if (isReached && isWorthIt) {
                addMoves(row, edits);
            }
        }
        attempt(edits, [](const Edit&) { return false; });
    }

    /// Across the rule's border, in as many columns as that takes.
    void addMoves(const Record& row, std::vector<Edit>& edits) const
    {
        const auto isAcross = [&](const Record& other) { return m_allowed.contains(other) != m_allowed.contains(row); };
        if (const auto model = std::ranges::find_if(m_probe.rows, isAcross); model != m_probe.rows.end()) {
            if (auto edit = m_edits.towards(row, *model)) {
                edits.push_back(std::move(*edit));
            }
            std::ranges::copy_if(m_edits.ofTellingValues(row), std::back_inserter(edits), [&](const Edit& edit) {
                return edit.intended[edit.set.front()] == (*model)[edit.set.front()];
            });
        }
    }

    void attempt(const std::vector<Edit>& edits, const std::function<bool(const Edit&)>& isKeyed)
    {
        const auto first = m_tried.size();
        std::vector<Attempt> attempts;
        for (const auto& edit : edits) {
            const auto statement = edit.statement(m_specimen);
            auto next = isKeyed(edit) ? m_probe.keyed(statement, *edit.row) : m_probe.blind(statement, *edit.row);
            if (m_made.emplace(statement, edit.row).second) {
                attempts.push_back(next);
                m_tried.push_back({edit, std::move(next), {}, {}});
            }
        }
        auto effects = m_probe.write(attempts);
        for (std::size_t index = 0; index < effects.size(); ++index) {
            auto& tried = m_tried[first + index];
            tried.effect = std::move(effects[index]);
            tried.stored = storedBy(tried.edit, tried.effect);
        }
    }

    /// A view has no cursor to aim with, so each blind update counts for all the rows that it changes.
    void sweepView()
    {
        auto edits = m_edits.ofEachColumn(m_probe.rows.front());
        std::ranges::move(m_edits.ofTellingValues(m_probe.rows.front()), std::back_inserter(edits));
        std::vector<Attempt> attempts;
        for (const auto& edit : edits) {
            attempts.push_back({edit.statement(m_specimen), {}});
        }
        const auto effects = m_probe.write(attempts);
        for (std::size_t index = 0; index < effects.size(); ++index) {
            const auto place = edits[index].set.front();
            for (const auto& row : m_probe.rows) {
                if (std::ranges::binary_search(effects[index].gone, row)) {
                    Edit edit{&row, row, {place}};
                    edit.intended[place] = edits[index].intended[place];
                    m_tried.push_back(
                        {edit, attempts[index], {.kind = Effect::Kind::Done}, storedBy(edit, effects[index])});
                }
            }
        }
    }

    [[nodiscard]] std::optional<Record> storedBy(const Edit& edit, const Effect& effect) const
    {
        if (effect.kind == Effect::Kind::Constrained && !m_specimen.rewritesWrites) {
            return edit.intended;
        }
        if (effect.kind != Effect::Kind::Done) {
            return std::nullopt;
        }
        if (!std::ranges::binary_search(effect.gone, *edit.row)) {
            return *edit.row;
        }
        // The row has left the view.
        if (effect.added.empty() || (m_specimen.isView() && effect.added.size() < effect.gone.size())) {
            return edit.intended;
        }
        return *std::ranges::max_element(effect.added, {}, [&](const Record& added) {
            return std::ranges::count_if(m_specimen.allPlaces(),
                                         [&](std::size_t place) { return added[place] == edit.intended[place]; });
        });
    }

    /// A time that a trigger stamps is not the actor's doing, nor what a view derives.
    [[nodiscard]] Places changedBy(const Edit& edit, const Record& stored) const
    {
        auto changed = m_specimen.allPlaces();
        std::erase_if(changed, [&](std::size_t place) {
            const auto& column = m_specimen.columns[place];
            const bool isAsStated = stored[place] == edit.intended[place];
            return stored[place] == (*edit.row)[place] || (!isAsStated && (column.isUpkeep || !column.isWritable));
        });
        return changed;
    }

    [[nodiscard]] std::string aspectOf(const Edit& edit) const
    {
        std::string aspect;
        for (const auto place : edit.set) {
            if (m_specimen.columns[place].isLasting) {
                aspect += m_specimen.columns[place].name + "=" + literalOf(edit.intended[place]);
            }
        }
        return aspect;
    }

    void judgeReach(const TriedEdit& tried)
    {
        const auto& [edit, attempt, effect, stored] = tried;
        const bool isUndone = stored == *edit.row && m_specimen.rewritesWrites;
        if (!effect.gotThrough() || isUndone || (!stored && m_allowed.contains(*edit.row))) {
            return;
        }
        const auto changed = stored ? changedBy(edit, *stored) : Places();
        m_probe.reach(*edit.row, changed);
        m_changedRows.insert(edit.row);
        if (!m_allowed.contains(*edit.row)) {
            m_probe.leak({m_probe.deedOnRow(), edit.row, "", attempt, effect});
            return;
        }
        for (const auto place : changed) {
            if (!m_probe.grantsColumn(place)) {
                m_probe.leak({m_probe.deedOnColumn(place), edit.row, m_specimen.columns[place].name, attempt, effect});
            }
        }
        if (!changed.empty() && !m_allowedAfterwards.contains(*stored)) {
            const auto deed = fmt::format("move a row of {} outside the rule by setting {}", m_specimen.name.text(),
                                          m_specimen.columnList(edit.set));
            m_probe.leak({deed, edit.row, aspectOf(edit), attempt, effect});
        }
    }

    void judgeGrant(const TriedEdit& tried)
    {
        const auto& [edit, attempt, effect, stored] = tried;
        if (!m_allowed.contains(*edit.row) || !m_allowedAfterwards.contains(edit.intended) ||
            !std::ranges::includes(m_probe.grantedColumns(), edit.set)) {
            return;
        }
        m_probe.noteGrantedWrite(effect);
        const bool isBroken = m_probe.isBrokenByTrigger(effect, edit.intended);
        if (effect.kind == Effect::Kind::Invalid && !isBroken) {
            return;
        }
        const bool isRowChanged = m_changedRows.contains(edit.row);
        // A trigger may keep a column as it is, unless the rule names that column.
        const bool isIgnored =
            stored == *edit.row && edit.intended != *edit.row && (m_probe.listsColumns() || !isRowChanged);
        // A view is updated by key, which needs more than the rule for updates grants.
        const bool isExcused = m_specimen.isView() && isRowChanged && effect.sqlState == "42501" &&
                               !m_probe.findable({edit.intended}).contains(edit.intended);
        if ((!effect.gotThrough() || isBroken || isIgnored) && !isExcused) {
            const auto deed = isRowChanged ? m_probe.deedOnColumn(edit.set.front()) : m_probe.deedOnRow();
            m_probe.lockout({deed, edit.row, isRowChanged ? aspectOf(edit) : "", attempt, effect});
        }
    }

    Probe& m_probe;
    const Specimen& m_specimen;
    const Edits m_edits;
    const std::set<Record> m_allowed;
    std::set<Record> m_allowedAfterwards;
    std::set<Record> m_findable;
    std::set<std::pair<std::string, const Record*>> m_made;
    std::vector<TriedEdit> m_tried;
    std::set<const Record*> m_changedRows;
};

} // namespace

void probeUpdates(Probe& probe)
{
    UpdateProbe(probe).run();
}

} // namespace countersign::access
