#include "classify/Circumstances.h"
#include "classify/Tracer.h"

#include <fmt/core.h>

namespace countersign::classify {

using catalog::Command;
using catalog::Oid;
using catalog::Relation;
using catalog::RelationKind;
using model::StatementClass;

namespace {

Place hidden(Place place)
{
    place.isHidden = true;
    return place;
}

bool firesOn(const catalog::Trigger& trigger, Command command)
{
    return std::ranges::find(trigger.events, command) != trigger.events.end();
}

bool readsOnlyAFile(const Relation& relation, const catalog::Snapshot& snapshot)
{
    const catalog::Function* handler = snapshot.function(relation.foreignHandler);
    return handler && handler->language == "c" && handler->source == "file_fdw_handler" && !relation.runsProgram;
}

/// What a change to a referenced row does to the rows that point at it.
std::optional<Command> consequenceOf(const catalog::ForeignKey& key, Command command)
{
    const catalog::KeyAction action = command == Command::Delete ? key.onDelete : key.onUpdate;
    if (command == Command::Truncate) {
        return command;
    }
    if (command == Command::Insert || action == catalog::KeyAction::NoAction ||
        action == catalog::KeyAction::Restrict) {
        return std::nullopt;
    }
    return action == catalog::KeyAction::Cascade ? command : Command::Update;
}

} // namespace

std::string_view verbOf(Command command)
{
    constexpr std::array<std::string_view, 5> verbs{"reads", "inserts into", "updates", "deletes from", "empties"};
    return verbs.at(static_cast<std::size_t>(command));
}

void Tracer::read(const Relation& relation, const Place& place)
{
    if (catalog::isBuiltIn(relation.oid)) {
        m_findings.dependsOnSession = m_findings.dependsOnSession || isSessionView(relation.name);
    } else if (isFirstVisit(Visit::Read, relation.oid, place)) {
        m_pending.emplace_back(
            [this, &relation, place] { followRead(relation, through(place, "reads", relation.name)); });
    }
}

void Tracer::followRead(const Relation& relation, const Place& place)
{
    if (relation.kind == RelationKind::ForeignTable && !readsOnlyAFile(relation, snapshot())) {
        report(place, StatementClass::Opaque, "is a foreign table, whose other side the gate cannot see");
    }
    for (const catalog::Rule& rule : relation.rules) {
        if (rule.event == Command::Select && relation.kind == RelationKind::View) {
            if (!secrets().describes(relation)) {
                readSecretsOf(rule.code, place);
            }
            followCode(rule.code, hidden(place));
        }
    }
    if (relation.kind == RelationKind::MaterializedView) {
        readSecretsCopiedTo(relation, place);
    }
    if (relation.hasRowSecurity) {
        followPolicies(relation, Command::Select, place);
        m_readUnderPolicies.emplace_back(&relation, place);
    }
    followKeys(relation, hidden(place));
    // The planner may simplify a check, which calls the functions in it that claim to be immutable.
    for (const catalog::Code& check : relation.checks) {
        for (const Oid oid : check.functions) {
            const catalog::Function* function = snapshot().function(oid);
            if (!function || function->volatility == catalog::Volatility::Immutable) {
                call(oid, place);
            }
        }
    }
    for (const catalog::Column& column : relation.columns) {
        followComparisons(column.type, place);
    }
    for (const Oid child : relation.children) {
        read(*snapshot().relation(child), place);
    }
}

/// A partition's constraint is made of the keys of all that are above it.
void Tracer::followKeys(const Relation& relation, const Place& place)
{
    for (const catalog::Code& expression : relation.keyExpressions) {
        run(expression, place);
    }
    for (const Oid oid : relation.parents) {
        if (const Relation* parent = snapshot().relation(oid);
            parent && parent->kind == RelationKind::PartitionedTable) {
            followKeys(*parent, place);
        }
    }
}

/// Which role will run the statement is not known, so every role's policies count.
void Tracer::followPolicies(const Relation& relation, Command command, const Place& place)
{
    for (const catalog::Policy& policy : relation.policies) {
        if (relation.hasRowSecurity && policy.command.value_or(command) == command) {
            const Place inside = hidden(through(place, "has the policy", policy.name));
            readColumns(relation, policy.code.ownColumns, inside);
            run(policy.code, inside);
        }
    }
}

void Tracer::lockRows(const Place& place)
{
    m_locksRows = true;
    if (!place.isOnlyPlanned) {
        reportIncidental(place, StatementClass::Write, "locks rows");
    }
}

void Tracer::change(const Relation& relation, Command command, const Defaults& defaults, const Place& place)
{
    if (!place.isOnlyPlanned) {
        const bool isOwnTable = relation.isTemporary() && (relation.kind == RelationKind::Table ||
                                                           relation.kind == RelationKind::PartitionedTable);
        const std::string deed = fmt::format("{} {}", verbOf(command), shown(relation.qualifiedName()));
        reportRowWork(place,
                      command == Command::Insert || isOwnTable ? StatementClass::Write : StatementClass::Destructive,
                      deed);
        m_findings.rowEffects.insert({relation.qualifiedName(), command, !place.link});
    }
    followChange(relation, command, defaults, place);
}

void Tracer::followChange(const Relation& relation, Command command, const Defaults& defaults, const Place& place)
{
    const Place inside = hidden(through(place, verbOf(command), relation.name));
    if (!place.isOnlyPlanned && (catalog::isBuiltIn(relation.oid) || relation.kind == RelationKind::ForeignTable)) {
        report(inside, StatementClass::Opaque,
               catalog::isBuiltIn(relation.oid) ? "is a system catalog" : "is a foreign table");
    }
    if (!place.isOnlyPlanned) {
        m_findings.rowEffects.insert({relation.qualifiedName(), command});
    }
    followBuckets(relation, command, place);
    // The error of a failed constraint quotes the whole row, so no standing rule may pass this.
    if (command == Command::Update && secrets().columnsOf(relation)) {
        m_findings.hasOtherEffects = true;
    }
    read(relation, place);
    if (command == Command::Insert || command == Command::Update) {
        followDefaults(relation, defaults, inside);
        for (const catalog::Column& column : relation.columns) {
            convert(column.type, place);
        }
    }
    if (isFirstVisit(Visit::Change, relation.oid, place, command)) {
        m_pending.emplace_back([this, &relation, command, inside] {
            followHooks(relation, command, inside);
            followSpread(relation, command, inside);
        });
    }
}

void Tracer::followDefaults(const Relation& relation, const Defaults& defaults, const Place& place)
{
    for (std::size_t index = 0; index < relation.columns.size(); ++index) {
        const catalog::Column& column = relation.columns[index];
        const bool isSupplied = !defaults.areUsed || index < defaults.exceptFirst ||
                                std::ranges::find(defaults.exceptNamed, column.name) != defaults.exceptNamed.end();
        if (isSupplied && !column.isGenerated) {
            continue;
        }
        const catalog::Type* type = snapshot().type(column.type);
        const auto& code = column.defaultValue || !type ? column.defaultValue : type->defaultValue;
        if (code) {
            run(*code, through(place, "has a default for", column.name));
        }
    }
}

void Tracer::fillColumn(Oid oid, const Place& place)
{
    if (const catalog::Type* type = snapshot().type(oid); type && type->defaultValue) {
        run(*type->defaultValue, hidden(through(place, "takes the default of", type->name)));
    }
}

void Tracer::followHooks(const Relation& relation, Command command, const Place& place)
{
    followPolicies(relation, command, place);
    if (command == Command::Insert || command == Command::Update) {
        for (const catalog::Code& check : relation.checks) {
            run(check, place);
        }
    }
    for (const catalog::Rule& rule : relation.rules) {
        if (rule.event == command) {
            run(rule.code, through(place, "has the rule", rule.name));
        }
    }
    for (const catalog::Trigger& trigger : relation.triggers) {
        if (firesOn(trigger, command) && !place.isOnlyPlanned) {
            Place inside = through(place, "has the trigger", trigger.name);
            inside.isInTrigger = true;
            m_types.addValue(relation.rowType);
            run(trigger.condition, inside);
            call(trigger.function, inside);
        }
    }
}

/// To the relations that the change reaches without any code: partitions, a view's tables, and referencing tables.
void Tracer::followSpread(const Relation& relation, Command command, const Place& place)
{
    const Defaults none{.areUsed = false};
    if (command != Command::Insert || relation.kind == RelationKind::PartitionedTable) {
        for (const Oid child : relation.children) {
            followChange(*snapshot().relation(child), command, none, place);
        }
    }
    for (const catalog::ForeignKey& key : relation.referencedBy) {
        if (const auto consequence = consequenceOf(key, command)) {
            const bool setsDefault =
                key.onDelete == catalog::KeyAction::SetDefault || key.onUpdate == catalog::KeyAction::SetDefault;
            followChange(*snapshot().relation(key.relation), *consequence, {.areUsed = setsDefault}, place);
        }
    }
    const bool isTakenOver = std::ranges::any_of(relation.triggers, [&](const catalog::Trigger& trigger) {
        return trigger.isInstead && firesOn(trigger, command);
    });
    for (const catalog::Rule& rule : relation.rules) {
        if (rule.event != Command::Select || isTakenOver) {
            continue;
        }
        for (const catalog::RelationUse& use : rule.code.relations) {
            const Relation* base = snapshot().relation(use.relation);
            if (base && base != &relation) {
                followChange(*base, command, {.areUsed = command == Command::Insert}, place);
            }
        }
    }
}

} // namespace countersign::classify
