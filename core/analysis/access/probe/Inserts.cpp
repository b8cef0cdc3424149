#include "access/probe/Probe.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::access {
namespace {

/// How many rows on each side of the rule have their columns varied one by one.
constexpr std::size_t variedNewRows = 2;

struct Insertion {
    Record row;
    Places given;
};

class InsertProbe {
public:
    explicit InsertProbe(Probe& probe)
        : m_probe(probe)
        , m_specimen(probe.specimen)
        , m_telling(m_specimen.placesWhere([](const auto& column) { return column.isTelling && column.isWritable; }))
    {
    }

    void run()
    {
        const auto rows = candidates();
        if (rows.empty()) {
            m_probe.noteUntested();
        }
        m_intendedAllowed = m_probe.allowed(rows);
        const auto insertions = insertionsOf(rows);
        std::vector<Attempt> attempts;
        for (const auto& insertion : insertions) {
            attempts.push_back(attemptOf(insertion));
        }
        const auto effects = m_probe.write(attempts);
        std::vector<Record> stored;
        for (const auto& effect : effects) {
            stored.insert(stored.end(), effect.added.begin(), effect.added.end());
        }
        m_storedAllowed = m_probe.allowed(stored);
        for (std::size_t index = 0; index < effects.size(); ++index) {
            judge(insertions[index], attempts[index], effects[index]);
        }
    }

private:
    /// New rows, the same in the actor's own name, and those that are one column away from some of them.
    std::vector<Record> candidates()
    {
        std::vector<Record> rows;
        std::set<Record> kinds;
        const auto distinguishing =
            m_specimen.placesWhere([&](const auto& column) { return column.isTelling && !column.isSerial; });
        const auto add = [&](Record row, std::optional<std::size_t> place = {}, const postgres::Value& value = {}) {
            if (place) {
                row[*place] = value;
            }
            if (kinds.insert(project(row, distinguishing)).second || rows.size() < variedNewRows) {
                rows.push_back(std::move(row));
            }
        };
        const auto& me = m_probe.actor.me;
        for (const auto& row : m_specimen.newRows.empty() ? m_probe.rows : m_specimen.newRows) {
            add(row);
            for (const auto place : m_telling) {
                if (me && std::ranges::count(m_specimen.columns[place].values, me) > 0) {
                    add(row, place, me);
                }
            }
        }
        const auto allowed = m_probe.allowed(rows);
        std::map<bool, std::size_t> varied;
        for (const auto& row : std::vector(rows)) {
            if (++varied[allowed.contains(row)] > variedNewRows) {
                continue;
            }
            for (const auto place : m_telling) {
                for (const auto& value : m_specimen.columns[place].values) {
                    add(row, place, value);
                }
            }
        }
        return rows;
    }

    [[nodiscard]] Places writable(Places places) const
    {
        std::erase_if(places, [&](std::size_t place) { return !m_specimen.columns[place].isWritable; });
        return places;
    }

    [[nodiscard]] std::vector<Insertion> insertionsOf(const std::vector<Record>& rows) const
    {
        const auto privileged = writable(m_probe.privilegedColumns());
        auto granted = writable(m_probe.grantedColumns());
        std::erase_if(granted, [&](std::size_t place) {
            return m_specimen.columns[place].isSerial && !std::ranges::binary_search(privileged, place);
        });
        // Defaults run with the actor's rights, and may store what it could not state.
        const auto withDefaults = [&](Places places, bool keepsTelling) {
            std::erase_if(places, [&](std::size_t place) {
                const auto& column = m_specimen.columns[place];
                return column.hasDefault && (column.isSerial || !keepsTelling || !column.isTelling);
            });
            return places;
        };
        std::vector<Insertion> insertions;
        std::map<bool, std::size_t> counts;
        for (const auto& row : rows) {
            const bool isAllowed = m_intendedAllowed.contains(row);
            std::set<Places> forms;
            if (m_probe.isPrivileged()) {
                forms.insert(privileged);
            }
            if (isAllowed) {
                forms.insert(granted);
            }
            if (++counts[isAllowed] <= variedNewRows) {
                forms.insert(withDefaults(isAllowed ? granted : privileged, true));
                forms.insert(withDefaults(privileged, false));
            }
            for (const auto& given : forms) {
                insertions.push_back({row, given});
            }
        }
        return insertions;
    }

    [[nodiscard]] Attempt attemptOf(const Insertion& insertion) const
    {
        if (insertion.given.empty()) {
            return {fmt::format("INSERT INTO {} DEFAULT VALUES", m_specimen.name.sql()), {}};
        }
        std::vector<std::string> values;
        std::ranges::transform(project(insertion.row, insertion.given), std::back_inserter(values), literalOf);
        return {fmt::format("INSERT INTO {} ({}) VALUES ({})", m_specimen.name.sql(),
                            m_specimen.columnList(insertion.given), fmt::join(values, ", ")),
                {}};
    }

    /// Whether the statement settles all that a rule or policy could ask about the row.
    [[nodiscard]] bool isStatedInFull(const Insertion& insertion) const
    {
        return std::ranges::all_of(m_specimen.allPlaces(), [&](std::size_t place) {
            const auto& column = m_specimen.columns[place];
            return !column.isTelling || column.isSerial || std::ranges::binary_search(insertion.given, place);
        });
    }

    static Record statedBy(const Insertion& insertion)
    {
        Record stated(insertion.row.size());
        for (const auto place : insertion.given) {
            stated[place] = insertion.row[place];
        }
        return stated;
    }

    void judge(const Insertion& insertion, const Attempt& attempt, const Effect& effect)
    {
        const auto& row = insertion.row;
        const Showing showing{m_probe.deedOnRow(), &row, "", attempt, effect};
        const bool isAllowed = m_intendedAllowed.contains(row);
        const bool isOwed = isAllowed && std::ranges::includes(m_probe.grantedColumns(), insertion.given) &&
                            (isStatedInFull(insertion) || insertion.given == writable(m_probe.grantedColumns()));
        if (isOwed && !effect.error.empty()) {
            m_probe.noteGrantedWrite(effect);
        }
        const bool isBroken = isOwed && m_probe.isBrokenByTrigger(effect, statedBy(insertion));
        if (effect.kind == Effect::Kind::Refused || effect.kind == Effect::Kind::Nothing || isBroken) {
            if (isOwed) {
                m_probe.lockout(showing);
            }
            if (isStatedInFull(insertion)) {
                m_probe.miss(row);
            }
        } else if (!effect.added.empty()) {
            judgeStored(insertion, attempt, effect);
        } else if (effect.kind == Effect::Kind::Done ||
                   (effect.kind == Effect::Kind::Constrained && !m_specimen.rewritesWrites)) {
            if (isStatedInFull(insertion)) {
                m_probe.reach(row, insertion.given);
            }
            if (!m_probe.isGranted() || (!isAllowed && isStatedInFull(insertion))) {
                m_probe.leak(showing);
            }
        }
    }

    void judgeStored(const Insertion& insertion, const Attempt& attempt, const Effect& effect)
    {
        const auto isAllowed = [&](const Record& stored) { return m_storedAllowed.contains(stored); };
        const auto& stored = effect.added.front();
        const auto isKept = [&](std::size_t place) { return stored[place] == insertion.row[place]; };
        if (std::ranges::all_of(m_telling, isKept)) {
            m_probe.reach(insertion.row, insertion.given);
        } else {
            // Only what is the same at every run may name the row.
            auto settled = insertion.row;
            for (const auto place : m_telling) {
                settled[place] = isKept(place) || stored[place] == m_probe.actor.me ? stored[place] : std::nullopt;
            }
            m_probe.reach(settled, insertion.given);
        }
        if (!std::ranges::all_of(effect.added, isAllowed)) {
            m_probe.leak({m_probe.deedOnRow(), &insertion.row, "", attempt, effect});
            return;
        }
        m_probe.noteGrantedWrite(effect);
        for (const auto place : insertion.given) {
            if (!m_probe.grantsColumn(place) && isKept(place) && stored[place]) {
                m_probe.leak(
                    {m_probe.deedOnColumn(place), &insertion.row, m_specimen.columns[place].name, attempt, effect});
            }
        }
    }

    Probe& m_probe;
    const Specimen& m_specimen;
    const Places m_telling;
    std::set<Record> m_intendedAllowed;
    std::set<Record> m_storedAllowed;
};

} // namespace

void probeInserts(Probe& probe)
{
    InsertProbe(probe).run();
}

} // namespace countersign::access
