#include "impact/cost/Observer.h"

#include "embedded/impact.h"
#include "impact/Queries.h"
#include "impact/Syntax.h"
#include "sql/Options.h"

#include <algorithm>

namespace countersign::impact {

Observer::Observer(postgres::Backend& backend)
    : m_backend(backend)
    , m_first(read(Scope::All))
    , m_latest(m_first)
{
    std::erase_if(m_first, [](const auto& entry) { return entry.second.isTemporary || entry.second.name.empty(); });
}

bool Observer::record(const Line& line, std::size_t index)
{
    const auto now = read(Scope::Locked);
    const auto activities = activitiesUpTo(now);
    recordLocks(line, now);
    if (line.needsTwin()) {
        recordWork(line, index, activities, now);
        recordDrops(index, now);
    }
    for (const auto& [oid, state] : now) {
        m_latest[oid] = state;
    }
    return std::ranges::any_of(activities, [&now](const auto& entry) {
        const auto table = now.find(entry.first);
        // DDL scans under a stronger lock alone, and what it finds cannot steer the code around it.
        return entry.second.scans > 0 && table != now.end() && !table->second.locks.empty() &&
               *table->second.locks.begin() <= LockMode::RowExclusive;
    });
}

void Observer::recordLoneCommand(const Line& line, std::size_t index)
{
    auto now = read(Scope::All);
    auto activities = activitiesUpTo(now);
    inferLocks(line.tree(), activities, now);
    const bool vacuums = line.tree().is("VacuumStmt");
    for (const auto& [oid, state] : now) {
        // The counters do not outlast a transaction.
        activities[oid].scans = vacuums && !state.locks.empty() && state.storage != 0 ? 1 : 0;
    }
    recordLocks(line, now);
    recordWork(line, index, activities, now);
    catchUp();
}

bool Observer::catchUp()
{
    auto now = read(Scope::All);
    const auto activities = activitiesUpTo(now);
    m_latest = std::move(now);
    return std::ranges::any_of(activities, [](const auto& entry) { return entry.second.scans > 0; });
}

Observer::States Observer::read(Scope scope)
{
    States states;
    const auto result = queryCatalog(m_backend, embedded::impact::relationStates, {scope == Scope::Locked ? "t" : "f"});
    for (const auto& row : result.rows) {
        const State found{.name = row[2].value_or(""),
                          .kind = row[3].value_or(" ").front(),
                          .storage = toOid(row[4]),
                          .isTemporary = isTrue(row[5]),
                          .scans = toCount(row[6]).value_or(0),
                          .parent = toOid(row[7])};
        auto& state = states.try_emplace(toOid(row[0]), found).first->second;
        if (const auto mode = lockModeNamed(row[1].value_or(""))) {
            state.locks.insert(*mode);
        }
    }
    return states;
}

postgres::Oid Observer::lookUp(const std::string& name)
{
    return toOid(queryValue(m_backend, "select pg_catalog.to_regclass($1)::pg_catalog.oid", {name}));
}

Observer::Activities Observer::activitiesUpTo(const States& now) const
{
    // An index that is made anew can take over the old one's file, and is then not built.
    std::set<postgres::Oid> knownStorage{0};
    for (const auto& [oid, state] : m_latest) {
        knownStorage.insert(state.storage);
    }
    Activities activities;
    for (const auto& [oid, state] : now) {
        const auto earlier = m_latest.find(oid);
        const bool hasNewStorage = !knownStorage.contains(state.storage);
        auto& activity = activities[state.isIndex() ? state.parent : oid];
        activity.scans += state.scans - (earlier == m_latest.end() ? 0 : earlier->second.scans);
        if (state.isIndex()) {
            activity.indexBuilds += hasNewStorage ? 1 : 0;
        } else {
            activity.hasNewStorage = hasNewStorage;
        }
    }
    return activities;
}

/// The modes are those that PostgreSQL documents for each command. What changed tells which tables it reached.
void Observer::inferLocks(sql::Node command, const Activities& activities, States& now)
{
    const bool blocksWrites = command.is("ReindexStmt") && !sql::isOptionOn(command["params"], "concurrently");
    const auto usualMode = blocksWrites ? LockMode::Share : LockMode::ShareUpdateExclusive;
    for (const auto& [oid, activity] : activities) {
        if (activity.hasNewStorage || activity.indexBuilds > 0) {
            now[oid].locks.insert(activity.hasNewStorage ? LockMode::AccessExclusive : usualMode);
        }
    }
    for (const auto& [oid, state] : m_latest) {
        if (command.is("DropStmt") && state.isIndex() && !now.contains(oid)) {
            now[oid].locks.insert(LockMode::AccessExclusive);
            now[state.parent].locks.insert(usualMode);
        }
    }
    if (command.is("AlterTableStmt")) {
        now[lookUp(relationName(command["relation"]))].locks.insert(usualMode);
        now[lookUp(relationName(command["cmds"].at(0)["def"]["name"]))].locks.insert(LockMode::AccessExclusive);
    }
    if (!command.is("VacuumStmt")) {
        return;
    }
    std::set<postgres::Oid> named;
    for (const auto item : command["rels"]) {
        named.insert(lookUp(relationName(item["relation"])));
    }
    for (auto& [oid, state] : now) {
        auto ancestor = oid;
        while (!named.contains(ancestor) && now.contains(ancestor)) {
            ancestor = now.at(ancestor).parent;
        }
        if (state.holdsRows() && (named.empty() || named.contains(ancestor))) {
            state.locks.insert(sql::isOptionOn(command["options"], "full") ? LockMode::AccessExclusive : usualMode);
        }
    }
}

void Observer::recordLocks(const Line& line, const States& now)
{
    for (const auto& [oid, state] : now) {
        const auto first = m_first.find(oid);
        if (first == m_first.end() || state.locks.empty()) {
            continue;
        }
        const auto& name = first->second.name;
        const bool isAuxiliary = first->second.isIndex() || first->second.kind == 'S' || first->second.kind == 'c';
        if (!isAuxiliary || std::ranges::count(line.classification.objects, name) > 0) {
            m_footprint.locks.add(name, *state.locks.rbegin());
        }
    }
}

void Observer::recordWork(const Line& line, std::size_t index, const Activities& activities, const States& now)
{
    const auto tree = line.tree();
    if (tree.is("TruncateStmt") || (tree.is("RefreshMatViewStmt") && tree["skipData"].flag())) {
        return;
    }
    for (const auto& [oid, activity] : activities) {
        const auto first = m_first.find(oid);
        const auto state = now.find(oid);
        if (first == m_first.end() || !first->second.holdsRows() || state == now.end() || state->second.name.empty()) {
            continue;
        }
        const auto& name = first->second.name;
        if (activity.hasNewStorage) {
            // A rewrite fills a transient table, which stays locked, and takes its file. TRUNCATE makes only a file.
            if (line.kind == Line::Kind::Command || now.contains(state->second.storage)) {
                addWork(model::WorkKind::Rewrite, name);
            } else {
                m_footprint.discards.push_back({.statement = index, .relation = name});
            }
            continue;
        }
        for (std::int64_t build = 0; build < activity.indexBuilds; ++build) {
            addWork(model::WorkKind::IndexBuild, name);
        }
        // Under a weaker lock the planner chose the scan, and it chooses otherwise for a table that has rows.
        const auto& locks = state->second.locks;
        if (activity.scans > activity.indexBuilds && locks.upper_bound(LockMode::RowExclusive) != locks.end()) {
            addWork(model::WorkKind::Scan, name);
        }
    }
}

void Observer::recordDrops(std::size_t index, const States& now)
{
    const auto isDroppedNow = [&](postgres::Oid oid) {
        return now.contains(oid) && now.at(oid).name.empty() && m_latest.contains(oid) &&
               !m_latest.at(oid).name.empty();
    };
    for (const auto& [oid, state] : now) {
        const auto first = m_first.find(oid);
        if (first != m_first.end() && first->second.holdsRows() && isDroppedNow(oid) &&
            !isDroppedNow(first->second.parent)) {
            m_footprint.discards.push_back({.statement = index, .relation = first->second.name, .dropsRelation = true});
        }
    }
}

void Observer::addWork(model::WorkKind kind, const std::string& relation)
{
    const auto isEmptied = std::ranges::count(m_footprint.discards, relation, &model::Discard::relation) > 0;
    if (!isEmptied || kind == model::WorkKind::Rewrite) {
        m_footprint.work.push_back({.kind = kind, .relation = relation});
    }
}

} // namespace countersign::impact
