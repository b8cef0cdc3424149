#include "classify/Resolver.h"

#include "sql/Quoting.h"
#include "sql/Words.h"

#include <fmt/core.h>

namespace countersign::classify {

using catalog::Command;
using catalog::Name;
using catalog::Relation;
using model::StatementClass;

Resolver::Resolver(Tracer& tracer, const References& references, const Place& place, Parameters parameters)
    : m_tracer(tracer)
    , m_snapshot(tracer.snapshot())
    , m_references(references)
    , m_place(place)
    , m_parameters(parameters)
{
}

void Resolver::resolve()
{
    if (!m_references.unknownNodeType.empty()) {
        m_tracer.report(m_place, StatementClass::Opaque,
                        "has a clause that the gate does not know, " + shown(m_references.unknownNodeType));
    }
    for (const RelationReference& reference : m_references.relations) {
        resolveRelation(reference);
    }
    if (m_references.locksRows) {
        m_tracer.lockRows(m_place);
    }
    putColumnsInPlay();
    for (const sql::Node type : m_references.types) {
        resolveType(type);
    }
    for (const CallReference& reference : m_references.calls) {
        resolveCall(reference);
    }
    for (const OperatorReference& reference : m_references.operators) {
        resolveOperator(reference);
    }
    m_tracer.noteExpressions(m_references, m_place);
}

const catalog::SearchPath& Resolver::pathFor(Name name)
{
    if (name.schema.empty()) {
        m_tracer.noteUnqualifiedName();
    }
    return *m_place.searchPath;
}

/// Whether the first object found under a name is sure to hide the others. A function's own path is not: it lists
/// schemas that the role may not be allowed to use.
bool Resolver::isOrderCertain(Name name) const
{
    const Unit& unit = m_tracer.unit();
    return !name.schema.empty() ||
           (m_place.searchPath == &unit.searchPath && unit.searchPath && !unit.namesMayHaveMoved);
}

void Resolver::noteUnknown()
{
    if (!m_tracer.unit().anythingMayExist) {
        m_tracer.findings().hasUnknownNames = true;
    }
}

std::vector<const Relation*> Resolver::candidatesFor(const RelationReference& reference)
{
    const Name name = nameOfRelation(reference.node);
    std::vector<const Relation*> found = m_snapshot.relations(name, pathFor(name));
    // A plan that was made before a temporary table existed goes on using the table that it now hides.
    const bool mayBeStale = !found.empty() && found.front()->isTemporary() &&
                            (m_place.link || m_place.wasPlannedEarlier || !m_tracer.context().isParsedAfresh);
    if (found.size() > 1 && isOrderCertain(name) && !mayBeStale) {
        found.resize(1);
    }
    return found;
}

void Resolver::resolveRelation(const RelationReference& reference)
{
    const Name name = nameOfRelation(reference.node);
    m_tracer.readToast(name, m_place);
    std::vector<const Relation*> candidates = candidatesFor(reference);
    const std::vector<const Made*> made = m_tracer.unit().madeAs(name);
    m_knowsAllRanges = m_knowsAllRanges && made.empty() && !candidates.empty();
    if (candidates.empty()) {
        const bool isTemporary =
            std::ranges::any_of(made, [](const Made* object) { return object->kind == Made::Kind::TemporaryTable; });
        const std::string spelled = sql::quoteQualified(isTemporary ? "pg_temp" : name.schema, name.name);
        m_objects.push_back(spelled);
        if (reference.command != Command::Select && !m_place.isOnlyPlanned) {
            const bool isMild = reference.command == Command::Insert || isTemporary;
            m_tracer.report(m_place, isMild ? StatementClass::Write : StatementClass::Destructive,
                            fmt::format("{} {}", verbOf(reference.command), shown(spelled)));
        }
        // A trigger reads its transition tables by names that are in no catalog.
        const bool mayBeTransition = m_place.isInTrigger && name.schema.empty() && reference.command == Command::Select;
        if (made.empty() && !mayBeTransition) {
            noteUnknown();
        }
    }
    for (const Made* object : made) {
        useMade(*object, reference.command);
        std::ranges::copy(m_snapshot.relations({{}, object->formerName}, anySchema), std::back_inserter(candidates));
    }
    const sql::Node alias = reference.node["alias"];
    for (const Relation* relation : candidates) {
        m_ranges.push_back({alias ? alias["aliasname"].text() : name.name, relation});
        if (!m_place.link) {
            m_objects.push_back(relation->qualifiedName());
        }
        resolveSecrets(reference, *relation);
        if (reference.command == Command::Select) {
            m_tracer.read(*relation, m_place);
        } else {
            m_tracer.change(*relation, reference.command, reference.defaults, m_place);
        }
    }
}

void Resolver::useMade(const Made& made, Command command)
{
    m_tracer.adopt(made.onUse);
    if (command == Command::Select) {
        return;
    }
    m_tracer.adopt(made.onChange);
    if (made.kind == Made::Kind::View) {
        m_tracer.report(m_place, StatementClass::Opaque, "writes through the new view " + shown(made.name));
    } else if (made.kind == Made::Kind::Table && command != Command::Insert && !m_place.isOnlyPlanned) {
        m_tracer.report(m_place, StatementClass::Destructive,
                        fmt::format("{} {}", verbOf(command), shown(sql::quoteQualified(made.schema, made.name))));
    }
}

void Resolver::putColumnsInPlay()
{
    const auto isWorkedOn = [this](std::string_view name) {
        return std::ranges::find(m_references.columns, name) != m_references.columns.end();
    };
    const bool usesDerivedRows = std::ranges::any_of(m_references.derivedNames, isWorkedOn);
    for (const Range& range : m_ranges) {
        if (m_references.usesWholeRows || usesDerivedRows || isWorkedOn(range.alias)) {
            m_tracer.types().addValue(range.relation->rowType);
        }
        for (const catalog::Column& column : range.relation->columns) {
            if (!catalog::isBuiltIn(column.type) && (m_references.usesAllColumns || isWorkedOn(column.name))) {
                m_tracer.types().addValue(column.type);
            }
        }
    }
}

void Resolver::resolveType(sql::Node typeName)
{
    const Name name = nameOf(typeName["names"]);
    const bool isShorthand = sql::Words("serial serial2 serial4 serial8 smallserial bigserial").contains(name.name);
    if (!convertTo(name, static_cast<bool>(typeName["arrayBounds"])) && !isShorthand) {
        noteUnknown();
    }
}

/// Whether there is such a type.
bool Resolver::convertTo(Name name, bool isArray)
{
    std::vector<const catalog::Type*> candidates = m_snapshot.types(name, pathFor(name));
    if (candidates.size() > 1 && isOrderCertain(name) && !candidates.front()->isTemporary()) {
        candidates.resize(1);
    }
    for (const catalog::Type* type : candidates) {
        const catalog::Oid oid = isArray && type->arrayType != 0 ? type->arrayType : type->oid;
        m_tracer.types().addExplicitTarget(oid);
        m_tracer.convert(oid, m_place);
        if (m_references.definesColumns) {
            m_tracer.fillColumn(oid, m_place);
        }
    }
    return adoptMade(name) || !candidates.empty();
}

/// Whether the unit makes anything of this name.
bool Resolver::adoptMade(Name name)
{
    const std::vector<const Made*> made = m_tracer.unit().madeAs(name);
    for (const Made* object : made) {
        m_tracer.adopt(object->onUse);
    }
    return !made.empty();
}

} // namespace countersign::classify
