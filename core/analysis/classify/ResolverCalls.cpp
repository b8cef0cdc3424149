#include "classify/CompiledFunctions.h"
#include "classify/Resolver.h"

namespace countersign::classify {

using catalog::Function;
using catalog::Name;
using catalog::Oid;
using model::StatementClass;
using sql::Node;

namespace {

bool isSetConfig(const Function& function)
{
    return catalog::isBuiltIn(function.oid) && function.name == "set_config";
}

std::size_t argumentCount(Node call)
{
    return call ? call["args"].size() + (call["agg_within_group"].flag() ? call["agg_order"].size() : 0) : 1;
}

bool hasOnlyPositionalArguments(Node call)
{
    for (const Node argument : call["args"]) {
        if (argument.is("NamedArgExpr")) {
            return false;
        }
    }
    return call && !call["agg_within_group"].flag();
}

} // namespace

void Resolver::resolveCall(const CallReference& reference)
{
    if (reference.mayBeField && isColumn(reference)) {
        return;
    }
    std::vector<const Function*> candidates = candidatesFor(reference);
    const bool isMade = adoptMade(reference.name);
    const bool isOtherThanCall = resolveAsCastOrField(reference);
    if (candidates.empty() && !isMade && !isOtherThanCall) {
        noteUnknownFunction(reference.name);
    }
    if (reference.mayBeField && !candidates.empty()) {
        for (const Range& range : m_ranges) {
            m_tracer.types().addValue(range.alias == reference.qualifier ? range.relation->rowType : 0);
        }
    }

    std::vector<Argument> arguments;
    if (!std::ranges::all_of(candidates, catalog::isBuiltIn, &Function::oid) &&
        hasOnlyPositionalArguments(reference.call)) {
        for (const Node argument : reference.call["args"]) {
            arguments.push_back(argumentOf(argument));
        }
        dropOutranked(candidates, reference.name, arguments);
    }
    for (const Function* function : candidates) {
        callCandidate(*function, reference, arguments);
    }
}

std::vector<const Function*> Resolver::candidatesFor(const CallReference& reference)
{
    const Name name = reference.name;
    std::vector<const Function*> candidates = m_snapshot.functions(name, pathFor(name));
    for (const Made* object : m_tracer.unit().madeAs(name)) {
        std::ranges::copy(m_snapshot.functions({{}, object->formerName}, anySchema), std::back_inserter(candidates));
    }
    const std::size_t count = argumentCount(reference.call);
    std::erase_if(candidates, [&](const Function* function) {
        return !(reference.takesAnyArguments || acceptsCount(*function, count)) ||
               (function->isTemporary() && name.schema.empty()) ||
               (isOnRow(reference) && !acceptsRow(*function, m_snapshot));
    });
    return candidates;
}

bool Resolver::readsCustomSetting(const Function& function, const CallReference& reference)
{
    const sql::Node name = reference.call["args"].at(0);
    const sql::Node literal = name.is("TypeCast") ? name["arg"] : name;
    return function.name == "current_setting" && literal.is("A_Const") &&
           constantOf(name).value_or("").find('.') != std::string::npos;
}

void Resolver::callCandidate(const Function& function, const CallReference& reference,
                             std::span<const Argument> arguments)
{
    if (isSetConfig(function)) {
        resolveSetConfig(reference);
    } else if (catalog::isBuiltIn(function.oid)) {
        resolveSecrets(reference, function);
        if (!readsCustomSetting(function, reference)) {
            m_tracer.call(function.oid, m_place);
        }
    } else {
        if (!m_place.link && !reference.mayBeField) {
            m_objects.push_back(function.qualifiedName());
        }
        m_tracer.whenSupplied(typesToSupply(function.argumentTypes, arguments),
                              [&tracer = m_tracer, oid = function.oid, place = m_place] { tracer.call(oid, place); });
    }
}

/// `name(value)` and `value.name` are both also ways to write a cast, or a field of a row. Returns whether it may be.
bool Resolver::resolveAsCastOrField(const CallReference& reference)
{
    if (argumentCount(reference.call) != 1) {
        return false;
    }
    const Name name = reference.name;
    const bool namesScalarType = std::ranges::any_of(m_snapshot.types(name, anySchema),
                                                     [](const catalog::Type* type) { return type->relation == 0; });
    const bool isCast = namesScalarType && !isOnRow(reference) && convertTo(name, false);
    return isCast || reference.mayBeField ||
           std::ranges::any_of(m_ranges, [&](const Range& range) { return range.relation->column(name.name); });
}

void Resolver::noteUnknownFunction(Name name)
{
    noteUnknown();
    if (m_tracer.unit().anythingMayExist && !m_place.isOnlyPlanned && !isHarmlessExtensionFunction(name.name)) {
        m_tracer.report(m_place, StatementClass::Opaque, "calls " + shown(name.name) + ", which does not exist yet");
    }
}

/// Whether the alias in `alias.name` stands for a row. That of a function in FROM, or of an argument, may not.
bool Resolver::isOnRow(const CallReference& reference) const
{
    return !reference.qualifier.empty() && !m_place.link && !m_references.hasFunctionsInFrom;
}

/// Whether `alias.name` is sure to be a column, which the server prefers to a function.
bool Resolver::isColumn(const CallReference& reference) const
{
    if (!m_knowsAllRanges ||
        std::ranges::find(m_references.derivedNames, reference.qualifier) != m_references.derivedNames.end()) {
        return false;
    }
    bool isFound = false;
    for (const Range& range : m_ranges) {
        if (range.alias == reference.qualifier) {
            if (!range.relation->column(reference.name.name)) {
                return false;
            }
            isFound = true;
        }
    }
    return isFound;
}

void Resolver::dropOutranked(std::vector<const Function*>& candidates, Name name,
                             std::span<const Argument> arguments) const
{
    const bool isOrdered = isOrderCertain(name);
    const auto signature = exactSignature(arguments, false);
    const bool hasExactMatch = signature && std::ranges::any_of(candidates, [&](const Function* function) {
                                   return function->argumentTypes == *signature && !function->isVariadic &&
                                          (isOrdered || function->schema == "pg_catalog");
                               });
    std::vector<const Function*> kept;
    for (const Function* function : candidates) {
        const bool isHidden = isOrdered && std::ranges::any_of(kept, [&](const Function* earlier) {
                                  return earlier->argumentTypes == function->argumentTypes && !earlier->isVariadic &&
                                         !function->isVariadic;
                              });
        const bool isInexact =
            hasExactMatch && !function->isVariadic &&
            !std::ranges::equal(
                *signature,
                std::span(function->argumentTypes).first(std::min(signature->size(), function->argumentTypes.size())));
        if (!isHidden && !isInexact) {
            kept.push_back(function);
        }
    }
    candidates = std::move(kept);
}

/// No built-in operator does harm, so only the database's own are followed.
void Resolver::resolveOperator(const OperatorReference& reference)
{
    const Name name = reference.name;
    const catalog::SearchPath& path = pathFor(name);
    const auto own = m_snapshot.ownOperators(name, path);
    const bool isMade = adoptMade(name);
    if (own.empty()) {
        if (!isMade && !m_snapshot.hasBuiltInOperator(name.name)) {
            noteUnknown();
        }
        return;
    }
    const std::array arguments{argumentOf(reference.left), argumentOf(reference.right)};
    const auto signature = reference.isPlain ? exactSignature(arguments, true) : std::nullopt;
    const auto isExact = [&](const catalog::Operator* candidate) {
        return signature == std::vector{candidate->left, candidate->right};
    };
    const catalog::Operator* exact = nullptr;
    for (const catalog::Operator* candidate :
         signature ? m_snapshot.operators(name, path) : std::vector<const catalog::Operator*>()) {
        if (!exact && isExact(candidate) && !candidate->isTemporary() &&
            (isOrderCertain(name) || catalog::isBuiltIn(candidate->oid))) {
            exact = candidate;
        }
    }
    for (const catalog::Operator* candidate : own) {
        if (!exact || (isOrderCertain(name) ? candidate == exact : isExact(candidate))) {
            m_tracer.whenSupplied(
                typesToSupply(std::array{candidate->left, candidate->right}, arguments),
                [&tracer = m_tracer, candidate, place = m_place] { tracer.apply(candidate->oid, place); });
        }
    }
}

Argument Resolver::argumentOf(Node value) const
{
    if (value.is("A_Const")) {
        const bool isUntyped = value["sval"] || value["isnull"].flag();
        return {value["ival"] ? types::integer : 0, isUntyped, isUntyped};
    }
    if (value.is("ColumnRef")) {
        return {typeOfColumn(value)};
    }
    if (value.is("TypeCast") && !value["typeName"]["arrayBounds"]) {
        const auto named = m_snapshot.types(nameOf(value["typeName"]["names"]), *m_place.searchPath);
        const bool isCertain =
            named.size() == 1 && named.front()->kind != catalog::TypeKind::Pseudo && m_tracer.unit().made.empty();
        return {isCertain ? named.front()->oid : 0, false, named.size() == 1 && named.front()->oid == types::unknown};
    }
    Argument argument;
    sql::walk(value, [&](Node node) {
        argument.mayBeUntyped =
            argument.mayBeUntyped || node.is("ParamRef") || (node.is("A_Const") && argumentOf(node).isUntyped);
        return node.is("RowExpr") || node.is("CollateClause");
    });
    return argument;
}

/// Certain only where every column of that name in the statement has the same type, and no variable can be meant.
Oid Resolver::typeOfColumn(Node column) const
{
    if (m_place.link || !m_knowsAllRanges || m_references.hasDerivedColumns) {
        return 0;
    }
    const Name name = nameOf(column["fields"]);
    Oid type = 0;
    for (const Range& range : m_ranges) {
        const catalog::Column* found = range.relation->column(name.name);
        const bool mayBeOther = range.alias == name.name || (range.alias == name.schema && !found);
        if (mayBeOther || (found && type != 0 && found->type != type)) {
            return 0;
        }
        type = found ? found->type : type;
    }
    return type;
}

} // namespace countersign::classify
