#include "report/SchemaDeeds.h"

#include "report/Cost.h"
#include "report/Wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace countersign::report {
namespace {

using model::SchemaAction;
using model::SchemaChange;

constexpr std::string_view rowSecurity = "row security";
constexpr auto kindsWithData = std::to_array<std::string_view>({"table", "materialized view", "column", "schema"});
/// Worst first.
constexpr auto kindsOfAccess =
    std::to_array<std::string_view>({"role attribute", rowSecurity, "membership", "owner", "policy", "grant",
                                     "revocation", "default privileges", "role"});

/// Changes of one action and one kind.
struct Group {
    SchemaAction action;
    std::string kind;
    std::vector<std::string> names;
};

void addToGroup(std::vector<Group>& groups, const SchemaChange& change)
{
    const auto found = std::ranges::find_if(
        groups, [&](const Group& group) { return group.action == change.action && group.kind == change.kind; });
    (found == groups.end() ? groups.emplace_back(Group{change.action, change.kind, {}}) : *found)
        .names.push_back(change.name);
}

/// Whether the name ends in that of one of the objects, as `notes_read on public.notes` does.
bool isOnOneOf(std::string_view name, const std::set<std::string_view>& objects)
{
    for (std::size_t space = name.find(' '); space != std::string_view::npos; space = name.find(' ')) {
        name.remove_prefix(space + 1);
        if (objects.contains(name)) {
            return true;
        }
    }
    return false;
}

std::size_t accessRankOf(std::string_view kind)
{
    return static_cast<std::size_t>(std::ranges::find(kindsOfAccess, kind) - kindsOfAccess.begin());
}

bool isAccess(std::string_view kind)
{
    return accessRankOf(kind) < kindsOfAccess.size();
}

std::string kindsText(const Group& group)
{
    const std::string kind = nameList({group.kind});
    if (group.names.size() == 1) {
        return (std::string_view("aeio").find(kind.substr(0, 1)) == std::string_view::npos ? "a " : "an ") + kind;
    }
    const std::string count = number(std::ssize(group.names)) + ' ';
    if (kind.ends_with('y') && !kind.ends_with("ey")) {
        return count + kind.substr(0, kind.size() - 1) + "ies";
    }
    return count + kind + (kind.ends_with('x') ? "es" : kind.ends_with('s') ? "" : "s");
}

/// `the view public.v` or `3 views`
std::string objectsText(const Group& group)
{
    return group.names.size() == 1 ? fmt::format("the {} {}", nameList({group.kind}), nameList(group.names))
                                   : kindsText(group);
}

Deed deedOfGroup(const Group& group)
{
    const bool isDrop = group.action == SchemaAction::Drop;
    const bool isCreation = group.action == SchemaAction::Create;
    if (group.kind == rowSecurity) {
        const std::string_view rest = isDrop ? " off row security" : isCreation ? " on row security" : " row security";
        const std::string_view verb = isDrop || isCreation ? "Turn" : "Change";
        return {fmt::format("{}s{} for {}", verb, rest, nameList(group.names)), fmt::format("{}{}", verb, rest)};
    }
    if (group.kind == "grant") {
        const std::string_view verb = isDrop ? "Revoke" : isCreation ? "Grant" : "Change";
        return {fmt::format("{}s privileges ({})", verb, nameList(group.names)), fmt::format("{} privileges", verb)};
    }
    const std::string_view verb = isDrop ? "Drop" : isCreation ? "Create" : "Change";
    const bool losesValues = isDrop && group.kind == "column";
    return {fmt::format("{}s {}{}", verb, objectsText(group), losesValues ? ", losing every value there" : ""),
            fmt::format("{} {}", verb, kindsText(group))};
}

Deed deedOfCascade(const std::vector<Group>& groups)
{
    constexpr std::size_t mostKinds = 3;
    std::string text = "Takes along ";
    std::int64_t unnamed = 0;
    for (std::size_t index = 0; index < groups.size(); ++index) {
        if (index >= mostKinds) {
            unnamed += std::ssize(groups[index].names);
            continue;
        }
        text += index == 0 ? "" : index + 1 == groups.size() ? " and " : ", ";
        text += groups.size() == 1 ? objectsText(groups[index]) : kindsText(groups[index]);
    }
    return {unnamed == 0 ? text : text + " and " + quantity(unnamed, "other object"), "Drop dependent objects"};
}

Deeds stallsOf(const model::Impact& impact)
{
    std::vector<model::Work> passes = impact.work;
    std::erase_if(passes, [&](const model::Work& work) { return !stallsOthers(work, impact); });
    std::ranges::stable_sort(passes, std::greater(), [](const model::Work& work) {
        return std::pair(work.kind == model::WorkKind::Rewrite, work.seconds);
    });
    Deeds deeds;
    std::set<std::string> told;
    for (const model::Work& work : passes) {
        if (!told.insert(work.relation).second) {
            continue;
        }
        const std::string name = nameList({work.relation});
        const std::string_view verb = verbOf(work.kind);
        deeds.push_back({fmt::format("{}{} {}{}, which {}{}", verb, verb.ends_with('x') ? "es" : "s", name,
                                     work.bytes ? " (" + sizeText(*work.bytes) + ')' : "",
                                     blockingText(blockingOf(impact, work.relation)),
                                     work.seconds ? " for " + durationText(*work.seconds) : ""),
                         fmt::format("{} and block {}", verb, name)});
    }
    return deeds;
}

/// Row security is one object whether it is enabled, forced or both, so only the diff tells which switch moved.
SchemaChange asSwitch(SchemaChange change, std::string_view diff)
{
    if (change.name.starts_with("on ")) {
        change.name.erase(0, change.name.find(' ') + 1);
    }
    const auto hasLine = [&](char sign) {
        return diff.find(fmt::format("\n{}ALTER TABLE {} ENABLE ROW LEVEL SECURITY;", sign, change.name)) !=
               std::string_view::npos;
    };
    if (change.action == SchemaAction::Drop || hasLine('-')) {
        change.action = SchemaAction::Drop;
    } else {
        change.action = hasLine('+') ? SchemaAction::Create : SchemaAction::Alter;
    }
    return change;
}

std::set<std::string_view> namesOfWholes(const model::Impact& impact, SchemaAction action)
{
    std::set<std::string_view> names;
    for (const SchemaChange& change : impact.schemaChanges) {
        if (change.action == action && !isAccess(change.kind)) {
            names.insert(change.name);
        }
    }
    return names;
}

bool isDiscarded(const SchemaChange& change, const model::Impact& impact)
{
    return dropsRelation(change) && std::ranges::any_of(impact.discards, [&](const model::Discard& discard) {
               return discard.dropsRelation && discard.relation == change.name;
           });
}

/// The names of indexes and sequences do not tell their table, so they go with any table that comes or goes.
bool goesWithATable(const SchemaChange& change, const model::Impact& impact)
{
    return (change.kind == "index" || change.kind == "sequence") && !change.isTakenAlong &&
           change.action != SchemaAction::Alter &&
           std::ranges::any_of(impact.schemaChanges, [&](const SchemaChange& other) {
               return other.action == change.action && isRelation(other);
           });
}

struct Groups {
    std::vector<Group> main;
    std::vector<Group> cascade;
    /// Who may use what is newly created.
    std::vector<Group> newAccess;
};

Groups groupsOf(const model::Impact& impact)
{
    // With no drop that is named, it is code that drops things, and nothing takes them along.
    const bool hasNamedDrop = std::ranges::any_of(impact.schemaChanges, [](const SchemaChange& change) {
        return change.action == SchemaAction::Drop && !change.isTakenAlong;
    });
    const auto created = namesOfWholes(impact, SchemaAction::Create);
    const auto dropped = namesOfWholes(impact, SchemaAction::Drop);
    std::vector<SchemaChange> changes = impact.schemaChanges;
    std::ranges::stable_sort(changes, {}, [](const SchemaChange& change) {
        return std::pair(accessRankOf(change.kind), !isRelation(change));
    });
    Groups groups;
    for (const SchemaChange& change : changes) {
        const bool isDrop = change.action == SchemaAction::Drop;
        const bool isPart = change.action != SchemaAction::Alter && isOnOneOf(change.name, isDrop ? dropped : created);
        if (isDiscarded(change, impact) || goesWithATable(change, impact) ||
            (isPart && (isDrop || !isAccess(change.kind)))) {
            continue;
        }
        const bool isCascade = isDrop && hasNamedDrop && change.isTakenAlong;
        addToGroup(isPart      ? groups.newAccess
                   : isCascade ? groups.cascade
                               : groups.main,
                   change.kind == rowSecurity ? asSwitch(change, impact.schemaDiff) : change);
    }
    return groups;
}

} // namespace

SchemaDeeds::SchemaDeeds(const model::Impact& impact)
    : stalls(stallsOf(impact))
{
    const Groups groups = groupsOf(impact);
    if (!groups.cascade.empty()) {
        takenAlong.push_back(deedOfCascade(groups.cascade));
    }
    for (const Group& group : groups.main) {
        if (group.action == SchemaAction::Drop) {
            (std::ranges::count(kindsWithData, group.kind) > 0 ? losses : drops).push_back(deedOfGroup(group));
        } else {
            (isAccess(group.kind) ? access : others).push_back(deedOfGroup(group));
        }
    }
    std::ranges::transform(groups.newAccess, std::back_inserter(others), deedOfGroup);
}

bool isInSchemaChanges(const model::Statement& statement, const model::Request& request)
{
    const model::Impact& impact = request.evidence.impact;
    if (impact.failure || !isDefinition(statement)) {
        return false;
    }
    const std::set<std::string_view> objects(statement.objects.begin(), statement.objects.end());
    const std::string label = deedOf(statement).label;
    const bool isDestructive = statement.statementClass == model::StatementClass::Destructive;
    return std::ranges::any_of(impact.schemaChanges, [&](const SchemaChange& change) {
        const bool isOfItsKind = !isRelation(change) && !change.isTakenAlong && label.ends_with(' ' + change.kind);
        // A function's name is followed by its arguments.
        const std::string_view name = std::string_view(change.name).substr(0, change.name.find('('));
        const bool isAboutIt =
            request.statements.size() == 1 || isOfItsKind || objects.contains(name) || isOnOneOf(name, objects);
        return isAboutIt && !goesWithATable(change, impact) && (!isDestructive || change.action == SchemaAction::Drop);
    });
}

} // namespace countersign::report
