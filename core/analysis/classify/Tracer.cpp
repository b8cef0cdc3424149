#include "classify/Tracer.h"

#include "classify/CompiledFunctions.h"
#include "classify/Settings.h"

#include <fmt/core.h>

#include <utility>

namespace countersign::classify {

using catalog::Oid;
using model::StatementClass;

Tracer::Tracer(const Context& context, const Unit& unit, bool trustsPaths)
    : m_context(context)
    , m_unit(unit)
    , m_trustsPaths(trustsPaths)
    , m_types(*context.snapshot)
{
}

Place Tracer::through(Place place, std::string_view verb, std::string_view name)
{
    m_links.push_back({place.link, verb, name});
    place.link = m_links.size() - 1;
    return place;
}

void Tracer::report(const Place& place, StatementClass statementClass, std::string_view deed)
{
    const auto mostForRowWork = place.isInTrigger ? StatementClass::Write : StatementClass::Read;
    m_findings.hasOtherEffects = m_findings.hasOtherEffects || statementClass > mostForRowWork;
    reportRowWork(place, statementClass, deed);
}

void Tracer::reportIncidental(const Place& place, StatementClass statementClass, std::string_view deed)
{
    if (place.isHidden) {
        reportRowWork(place, statementClass, deed);
    } else {
        report(place, statementClass, deed);
    }
}

std::string Tracer::subjectAt(const Place& place) const
{
    std::vector<const Link*> trail;
    for (auto link = place.link; link; link = m_links[*link].previous) {
        trail.push_back(&m_links[*link]);
    }
    std::string subject = trail.empty() ? "It" : shown(trail.back()->name);
    for (std::size_t index = trail.size(); index > 1; --index) {
        subject += fmt::format(" {} {}, which", trail[index - 2]->verb, shown(trail[index - 2]->name));
    }
    return subject;
}

void Tracer::reportRowWork(const Place& place, StatementClass statementClass, std::string_view deed)
{
    if (statementClass == StatementClass::Read) {
        return;
    }
    const bool isOpaque = place.isHidden && statementClass > StatementClass::Write;
    m_findings.add(isOpaque ? StatementClass::Opaque : statementClass, fmt::format("{} {}", subjectAt(place), deed));
    m_findings.isUnsafeToDescribe = m_findings.isUnsafeToDescribe || place.isReachedByParsing;
}

void Tracer::reportMissing(const Place& place)
{
    report(place, StatementClass::Opaque, "uses an object that the gate cannot find in the catalog");
}

void Tracer::noteClock(const Place& place)
{
    m_findings.readsClock = true;
    m_findings.dependsOnSession = m_findings.dependsOnSession || place.isHidden;
}

void Tracer::adopt(const Findings& earlier)
{
    for (const Finding& finding : earlier.effects) {
        m_findings.add(finding.statementClass, finding.reason);
    }
    for (const std::string& reason : earlier.secrets) {
        m_findings.addSecret(reason);
    }
    m_findings.hasOtherEffects = m_findings.hasOtherEffects || !earlier.effects.empty();
    m_findings.settings.insert(earlier.settings.begin(), earlier.settings.end());
    m_findings.endsTransaction = m_findings.endsTransaction || earlier.endsTransaction;
}

void Tracer::set(const Place& place, const std::string& setting, const std::optional<std::string>& value)
{
    m_findings.settings.insert(setting);
    if (!isHarmlessValue(setting, value)) {
        report(place, StatementClass::Schema, "changes the setting " + shown(setting));
    }
}

bool Tracer::isFirstVisit(Visit visit, Oid oid, const Place& place, catalog::Command command)
{
    const auto path = reinterpret_cast<std::uintptr_t>(place.searchPath);
    return m_visited.emplace(visit, oid, command, path, place.isOnlyPlanned, place.isReachedByParsing).second;
}

void Tracer::run(const catalog::Code& code, const Place& place)
{
    readSecretsOf(code, place);
    followCode(code, place);
}

void Tracer::followCode(const catalog::Code& code, const Place& place)
{
    bool passesAnyType = false;
    for (const Oid oid : code.functions) {
        call(oid, place);
        const catalog::Function* function = snapshot().function(oid);
        passesAnyType =
            passesAnyType || (function && std::ranges::any_of(function->argumentTypes, [this](Oid argument) {
                                  const catalog::Type* type = snapshot().type(argument);
                                  return type && type->kind == catalog::TypeKind::Pseudo;
                              }));
    }
    // Its own casts are spelled out, but a function that takes any type may apply more.
    for (const Oid type : code.types) {
        followComparisons(type, place);
        if (passesAnyType) {
            m_types.addValue(type);
            m_firstExpression = m_firstExpression.value_or(place);
        }
    }
    for (const Oid oid : code.operators) {
        apply(oid, place);
    }
    for (const Oid type : code.coercions) {
        convert(type, place);
    }
    for (const catalog::RelationUse& use : code.relations) {
        const catalog::Relation* relation = snapshot().relation(use.relation);
        if (!relation) {
            reportMissing(place);
        } else if (use.command == catalog::Command::Select) {
            read(*relation, place);
        } else {
            change(*relation, use.command, {}, place);
        }
    }
    if (code.readsClock) {
        noteClock(place);
    }
    if (code.locksRows) {
        lockRows(place);
    }
    if (code.notifies && !place.isOnlyPlanned) {
        report(place, StatementClass::Write, "notifies other connections");
    }
}

void Tracer::apply(Oid oid, const Place& place)
{
    if (catalog::isBuiltIn(oid) || !isFirstVisit(Visit::Apply, oid, place)) {
        return;
    }
    const catalog::Operator* applied = snapshot().findOperator(oid);
    if (!applied) {
        reportMissing(place);
        return;
    }
    convert(applied->left, place);
    convert(applied->right, place);
    const Place inside = through(place, "uses the operator", applied->name);
    if (applied->function != 0) {
        call(applied->function, inside);
    }
    for (const Oid substitute : applied->substitutes) {
        m_pending.emplace_back([this, substitute, inside] { apply(substitute, inside); });
    }
}

void Tracer::convert(Oid oid, const Place& place)
{
    if (catalog::isBuiltIn(oid) || !isFirstVisit(Visit::Convert, oid, place)) {
        return;
    }
    const catalog::Type* type = snapshot().type(oid);
    if (!type) {
        reportMissing(place);
        return;
    }
    m_types.addTarget(oid);
    followComparisons(oid, place);
    m_pending.emplace_back([this, type, place] {
        for (const catalog::Code& check : type->checks) {
            run(check, through(place, "checks a value of", type->name));
        }
        // The parser reads a literal of a domain as its base type, but one of an array or a row in full.
        Place parts = place;
        parts.isReachedByParsing = place.isReachedByParsing || (type->kind != catalog::TypeKind::Domain && !place.link);
        convert(type->inner, parts);
        if (const catalog::Relation* composite = snapshot().relation(type->relation)) {
            for (const catalog::Column& column : composite->columns) {
                convert(column.type, parts);
            }
        }
    });
}

void Tracer::followComparisons(Oid oid, const Place& place)
{
    const catalog::Type* type = catalog::isBuiltIn(oid) ? nullptr : snapshot().type(oid);
    if (!type || !isFirstVisit(Visit::Compare, oid, place)) {
        return;
    }
    m_pending.emplace_back([this, type, place] {
        for (const Oid function : type->supportFunctions) {
            call(function, through(place, "compares values of", type->name));
        }
        followComparisons(type->inner, place);
        if (const catalog::Relation* composite = snapshot().relation(type->relation)) {
            for (const catalog::Column& column : composite->columns) {
                followComparisons(column.type, place);
            }
        }
    });
}

void Tracer::whenSupplied(std::vector<Oid> wanted, std::function<void()> action)
{
    m_conditionals.push_back({std::move(wanted), std::move(action)});
}

void Tracer::noteExpressions(const References& references, const Place& place)
{
    m_firstExpression = m_firstExpression.value_or(place);
    if (references.readsClock) {
        noteClock(place);
    }
    if (references.hasUntypedValues) {
        m_firstUntypedValue = m_firstUntypedValue.value_or(place);
    }
    m_buildsArrays = m_buildsArrays || references.buildsArrays;
}

void Tracer::followConditionals()
{
    for (Conditional& conditional : std::exchange(m_conditionals, {})) {
        if (std::ranges::all_of(conditional.wanted, [this](Oid type) { return m_types.canSupply(type); })) {
            conditional.action();
        } else {
            m_conditionals.push_back(std::move(conditional));
        }
    }
    if (m_locksRows) {
        for (const auto& [relation, place] : std::exchange(m_readUnderPolicies, {})) {
            followPolicies(*relation, catalog::Command::Update, place);
        }
    }
    followCasts();
    followUntypedValues();
    followLateConversions();
}

void Tracer::followCasts()
{
    for (const catalog::Cast& cast : snapshot().ownCasts()) {
        const catalog::Function* function = m_firstExpression ? snapshot().function(cast.function) : nullptr;
        if (function && m_types.canApply(cast) && !isPlainlyHarmless(*function, snapshot())) {
            Place anywhere = *m_firstExpression;
            anywhere.searchPath = &anySchema;
            call(cast.function, anywhere);
        }
    }
}

/// A literal or parameter takes the type of what it is compared with, or passed beside.
void Tracer::followUntypedValues()
{
    if (!m_firstUntypedValue) {
        return;
    }
    for (const Oid oid : std::set(m_types.values())) {
        const catalog::Type* type = snapshot().type(oid);
        if (type->kind != catalog::TypeKind::Domain) {
            convert(oid, *m_firstUntypedValue);
        } else if (m_buildsArrays) {
            convert(type->arrayType, *m_firstUntypedValue);
        }
    }
}

/// A polymorphic result, a field of a record or a populated row can be of any type that the statement has values of.
void Tracer::followLateConversions()
{
    if (!m_firstLateConversion) {
        return;
    }
    for (const Oid oid : std::set(m_types.values())) {
        convert(oid, *m_firstLateConversion);
    }
}

Findings& Tracer::finish()
{
    std::size_t visits = 0;
    do {
        for (; !m_pending.empty(); m_pending.pop_front()) {
            m_pending.front()();
        }
        visits = m_visited.size();
        followConditionals();
    } while (!m_pending.empty() || m_visited.size() != visits);
    return m_findings;
}

const sql::Script* Tracer::parse(std::string text, const Place& place)
{
    sql::ParseResult result = sql::parse(std::move(text));
    if (auto* script = std::get_if<sql::Script>(&result)) {
        return &m_scripts.emplace_back(std::move(*script));
    }
    report(place, StatementClass::Opaque,
           fmt::format("has SQL that the gate's grammar, that of PostgreSQL {}, cannot read", sql::grammarVersion()));
    return nullptr;
}

} // namespace countersign::classify
