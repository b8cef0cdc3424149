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
constexpr auto kindsOfAccess =
    std::to_array<std::string_view>({rowSecurity, "policy", "grant", "default privileges", "owner", "role", "membership"});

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

/// The relation in `notes_read on public.notes`; the whole of any other name.
std::string_view subjectOf(std::string_view name)
{
    constexpr std::string_view on = " on ";
    const std::size_t position = name.rfind(on);
    return position == std::string_view::npos ? name : name.substr(position + on.size());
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

/// Without the parts of relations that are created or dropped whole, and without discarded tables.
std::vector<SchemaChange> mainChanges(const model::Impact& impact)
{
    std::set<std::pair<SchemaAction, std::string_view>> wholes;
    for (const SchemaChange& change : impact.schemaChanges) {
        if (isRelation(change) && change.action != SchemaAction::Alter) {
            wholes.emplace(change.action, change.name);
        }
    }
    std::vector<SchemaChange> changes = impact.schemaChanges;
    std::erase_if(changes, [&](const SchemaChange& change) {
        if (isRelation(change)) {
            return dropsRelation(change) && std::ranges::any_of(impact.discards, [&](const model::Discard& discard) {
                       return discard.dropsRelation && discard.relation == change.name;
                   });
        }
        return wholes.contains({change.action, subjectOf(change.name)});
    });
    return changes;
}

} // namespace

SchemaDeeds::SchemaDeeds(const model::Impact& impact)
    : stalls(stallsOf(impact))
{
    // With no drop that is named, it is code that drops things, and nothing takes them along.
    const bool hasNamedDrop = std::ranges::any_of(impact.schemaChanges, [](const SchemaChange& change) {
        return change.action == SchemaAction::Drop && !change.isTakenAlong;
    });
    std::vector<Group> groups;
    std::vector<Group> cascade;
    for (const SchemaChange& change : mainChanges(impact)) {
        addToGroup(hasNamedDrop && change.isTakenAlong && change.action == SchemaAction::Drop ? cascade : groups, change);
    }
    if (!cascade.empty()) {
        takenAlong.push_back(deedOfCascade(cascade));
    }
    std::ranges::stable_sort(groups, {}, [](const Group& group) {
        return std::pair(group.action != SchemaAction::Drop, group.kind != rowSecurity);
    });
    for (const Group& group : groups) {
        if (group.action == SchemaAction::Drop) {
            (std::ranges::count(kindsWithData, group.kind) > 0 ? losses : drops).push_back(deedOfGroup(group));
        } else {
            (std::ranges::count(kindsOfAccess, group.kind) > 0 ? access : others).push_back(deedOfGroup(group));
        }
    }
}

bool isInSchemaChanges(const model::Statement& statement, const model::Impact& impact)
{
    if (impact.failure || !isDefinition(statement)) {
        return false;
    }
    const bool isDestructive = statement.statementClass == model::StatementClass::Destructive;
    return std::ranges::any_of(impact.schemaChanges, [&](const SchemaChange& change) {
        // A function's name is followed by its arguments.
        const std::string_view subject = subjectOf(change.name);
        const bool isAboutIt = std::ranges::count(statement.objects, change.name) > 0 ||
                               std::ranges::count(statement.objects, subject) > 0 ||
                               std::ranges::count(statement.objects, subject.substr(0, subject.find('('))) > 0;
        return isAboutIt && (!isDestructive || change.action == SchemaAction::Drop);
    });
}

} // namespace countersign::report
