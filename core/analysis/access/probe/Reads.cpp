#include "access/probe/Probe.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::access {
namespace {

class ReadProbe {
public:
    explicit ReadProbe(Probe& probe)
        : m_probe(probe)
        , m_specimen(probe.specimen)
        , m_allowed(probe.allowed(probe.rows))
    {
    }

    void run()
    {
        if (!m_allowed.empty()) {
            m_probe.noteGrantTried();
        }
        const auto readable = m_probe.privilegedColumns();
        const auto whole = read(readable);
        if (m_probe.isGranted()) {
            demandGrantedColumns(readable, whole);
        }
        if (whole.kind == Effect::Kind::Done) {
            judge(readable, whole, true);
        } else if (!readable.empty()) {
            readAroundError(readable);
        }
    }

private:
    Effect read(const Places& columns) { return m_probe.session.read({{m_specimen.snapshot(columns), {}}}).at(0); }

    [[nodiscard]] Attempt shown(const Places& columns, const Record* row = nullptr) const
    {
        const auto statement = fmt::format("SELECT {} FROM {}", m_specimen.columnList(columns), m_specimen.name.sql());
        return row == nullptr ? Attempt{statement, {}} : m_probe.keyed(statement, *row);
    }

    void demandGrantedColumns(const Places& readable, const Effect& whole)
    {
        const auto& granted = m_probe.grantedColumns();
        const auto effect = granted == readable ? whole : read(granted);
        if (effect.kind == Effect::Kind::Done) {
            return;
        }
        const auto attempt = shown(granted);
        if (whole.kind != Effect::Kind::Done) {
            const auto deed = "read " + m_specimen.name.text();
            m_probe.lockout({deed, nullptr, m_probe.actor.me.value_or(""), attempt, effect});
            return;
        }
        for (const auto place : granted) {
            if (!std::ranges::binary_search(readable, place)) {
                m_probe.lockout(
                    {m_probe.deedOnColumn(place), nullptr, m_specimen.columns[place].name, attempt, effect});
            }
        }
    }

    /// An error that one column or one row causes does not protect the others.
    void readAroundError(const Places& readable)
    {
        if (m_specimen.isView()) {
            for (const auto place : readable) {
                judge({place}, read({place}), false);
            }
        }
        std::vector<Attempt> attempts;
        for (const auto& row : m_probe.rows) {
            attempts.push_back({m_specimen.snapshot(readable, m_specimen.finding(row, readable)), {}});
        }
        std::set<Record> seen;
        for (const auto& effect : m_probe.session.read(attempts)) {
            seen.insert(effect.added.begin(), effect.added.end());
        }
        judge(readable, {.kind = Effect::Kind::Done, .added = {seen.begin(), seen.end()}}, false);
    }

    /// Rows may look alike in these columns, so they are counted off, the allowed ones first.
    void judge(const Places& columns, const Effect& effect, bool isWhole)
    {
        std::multiset<Record> seen(effect.added.begin(), effect.added.end());
        for (const bool isAllowed : {true, false}) {
            for (const auto& row : m_probe.rows) {
                if (m_allowed.contains(row) != isAllowed) {
                    continue;
                }
                if (const auto found = seen.find(project(row, columns)); found != seen.end()) {
                    seen.erase(found);
                    noteSeen(row, isAllowed, columns, effect);
                    continue;
                }
                m_probe.miss(row);
                if (isAllowed && isWhole) {
                    m_probe.lockout({m_probe.deedOnRow(), &row, "", shown(columns, &row), effect});
                }
            }
        }
        judgeStrangers({seen.begin(), seen.end()}, columns, effect);
    }

    /// A view may show this role what it shows no other.
    void judgeStrangers(const std::vector<Record>& seen, const Places& columns, const Effect& effect)
    {
        std::vector<Record> strangers;
        for (const auto& values : seen) {
            auto& row = strangers.emplace_back(m_specimen.columns.size());
            for (std::size_t index = 0; index < columns.size(); ++index) {
                row[columns[index]] = values.at(index);
            }
        }
        const auto allowed = m_probe.allowed(strangers);
        for (const auto& row : strangers) {
            m_probe.noteGrantTried();
            noteSeen(row, allowed.contains(row), columns, effect);
        }
    }

    void noteSeen(const Record& row, bool isAllowed, const Places& columns, const Effect& effect)
    {
        m_probe.reach(row, columns);
        if (!isAllowed) {
            m_probe.leak({m_probe.deedOnRow(), &row, "", shown(columns, &row), effect});
            return;
        }
        for (const auto place : columns) {
            if (!m_probe.grantsColumn(place) && row[place]) {
                m_probe.leak(
                    {m_probe.deedOnColumn(place), &row, m_specimen.columns[place].name, shown({place}, &row), effect});
            }
        }
    }

    Probe& m_probe;
    const Specimen& m_specimen;
    const std::set<Record> m_allowed;
};

} // namespace

void probeReads(Probe& probe)
{
    ReadProbe(probe).run();
}

} // namespace countersign::access
