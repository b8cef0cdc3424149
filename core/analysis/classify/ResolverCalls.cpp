#include "classify/CompiledFunctions.h"
#include "classify/Resolver.h"
#include "sql/Scanner.h"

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

bool hasNamedArguments(Node call)
{
    for (const Node argument : call["args"]) {
        if (argument.is("NamedArgExpr")) {
            return true;
        }
    }
    return false;
}

bool isColumnNamed(Node value, std::string_view name)
{
    return value.is("ColumnRef") && value["fields"].size() == 1 && value["fields"].at(0).text() == name;
}

} // namespace

void Resolver::resolveCall(const CallReference& reference)
{
    if (reference.mayBeField && isColumn(reference)) {
        return;
    }
    const Name name = reference.name;
    const Node call = reference.call;
    const std::size_t count =
        call ? call["args"].size() + (call["agg_within_group"].flag() ? call["agg_order"].size() : 0) : 1;
    std::vector<const Function*> candidates = m_snapshot.functions(name, pathFor(name));
    const std::vector<const Made*> made = m_tracer.unit().madeAs(name);
    for (const Made* object : made) {
        m_tracer.adopt(object->onUse);
        std::ranges::copy(m_snapshot.functions({{}, object->formerName}, anySchema), std::back_inserter(candidates));
    }
    std::erase_if(candidates, [&](const Function* function) {
        return !(reference.takesAnyArguments || acceptsCount(*function, count)) ||
               (function->isTemporary() && name.schema.empty());
    });
    // `name(value)` and `value.name` are also casts, and `name(row)` is also a field.
    const bool isCast = count == 1 && !(reference.mayBeField && namesOnlyRelations(name)) && convertTo(name, false);
    const bool isField = reference.mayBeField || (count == 1 && std::ranges::any_of(m_ranges, [&](const Range& range) {
                                                      return range.relation->column(name.name);
                                                  }));
    if (candidates.empty() && made.empty() && !isCast && !isField) {
        noteUnknown();
        if (m_tracer.unit().anythingMayExist && !m_place.isOnlyPlanned && !isHarmlessExtensionFunction(name.name)) {
            m_tracer.report(m_place, StatementClass::Opaque,
                            "calls " + shown(name.name) + ", which does not exist yet");
        }
    }

    std::vector<Argument> arguments;
    const bool areAllBuiltIn = std::ranges::all_of(candidates, catalog::isBuiltIn, &Function::oid);
    if (!areAllBuiltIn && call && !call["agg_within_group"].flag() && !hasNamedArguments(call)) {
        for (const Node argument : call["args"]) {
            arguments.push_back(argumentOf(argument));
        }
        dropOutranked(candidates, name, arguments);
    }
    for (const Function* function : candidates) {
        if (isSetConfig(*function)) {
            resolveSetConfig(reference);
            continue;
        }
        if (catalog::isBuiltIn(function->oid)) {
            m_tracer.call(function->oid, m_place);
            continue;
        }
        if (!m_place.link && !reference.mayBeField) {
            m_objects.push_back(function->qualifiedName());
        }
        m_tracer.whenSupplied(typesToSupply(function->argumentTypes, arguments),
                              [&tracer = m_tracer, function, place = m_place] { tracer.call(function->oid, place); });
    }
}

/// A row type cannot be called as a cast.
bool Resolver::namesOnlyRelations(Name name) const
{
    return std::ranges::all_of(m_snapshot.types(name, anySchema),
                               [](const catalog::Type* type) { return type->relation != 0; });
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
    const std::vector<const Made*> made = m_tracer.unit().madeAs(name);
    for (const Made* object : made) {
        m_tracer.adopt(object->onUse);
    }
    if (own.empty()) {
        if (made.empty() && !m_snapshot.hasBuiltInOperator(name.name)) {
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

void Resolver::resolveSetConfig(const CallReference& reference)
{
    if (m_place.isOnlyPlanned) {
        return;
    }
    const Node arguments = reference.call["args"];
    std::optional<std::string> name = constantOf(arguments.at(0));
    if (!name) {
        name = settingSelectedBy(reference);
    }
    if (name) {
        m_tracer.set(m_place, sql::lowerCase(*name), constantOf(arguments.at(1)));
    } else {
        m_tracer.report(m_place, StatementClass::Opaque, "changes a setting whose name is computed");
    }
}

std::optional<std::string> Resolver::constantOf(Node value)
{
    const Node type = value["typeName"];
    if (value.is("TypeCast") && !type["typmods"] && !type["arrayBounds"]) {
        const auto named = m_snapshot.types(nameOf(type["names"]), *m_place.searchPath);
        const bool keepsText = named.size() == 1 && catalog::isBuiltIn(named.front()->oid) &&
                               (named.front()->name == "text" || named.front()->name == "varchar");
        value = keepsText ? value["arg"] : Node();
    }
    if (value.is("A_Const") && value["sval"]) {
        return std::string(value.text());
    }
    if (!value.is("ParamRef") || m_place.link) {
        return std::nullopt;
    }
    m_usedBoundValues = true;
    const auto index = static_cast<std::size_t>(value["number"].integer() - 1);
    // Another type, such as "char", would change the value on its way in.
    const Oid declared = index < m_parameters.types.size() ? m_parameters.types[index] : 0;
    const bool isText =
        declared == 0 || declared == types::text || declared == types::varchar || declared == types::unknown;
    if (!isText || index >= m_parameters.values.size() || !m_parameters.values[index]) {
        return std::nullopt;
    }
    return std::string(*m_parameters.values[index]);
}

/// `SELECT set_config(name, …) FROM pg_settings WHERE name = '…'` sets a setting only on servers that have it.
std::optional<std::string> Resolver::settingSelectedBy(const CallReference& reference) const
{
    const Node from = reference.select["fromClause"];
    const Node where = reference.select["whereClause"];
    const bool isFromSettings =
        from.size() == 1 && from.at(0).is("RangeVar") && m_knowsAllRanges && !m_references.hasDerivedColumns &&
        std::ranges::all_of(m_ranges, [](const Range& range) {
            return range.relation->schema == "pg_catalog" && range.relation->name == "pg_settings";
        });
    const bool isEquality =
        where["kind"].text() == "AEXPR_OP" && where["name"].names() == std::vector<std::string_view>{"="} &&
        std::ranges::none_of(m_snapshot.ownOperators({{}, "="}, *m_place.searchPath), [](const catalog::Operator* own) {
            return own->left == types::text && own->right == types::text;
        });
    if (m_place.link || !isFromSettings || !isEquality || !isColumnNamed(reference.call["args"].at(0), "name") ||
        !isColumnNamed(where["lexpr"], "name") || !where["rexpr"].is("A_Const")) {
        return std::nullopt;
    }
    return std::string(where["rexpr"].text());
}

} // namespace countersign::classify
