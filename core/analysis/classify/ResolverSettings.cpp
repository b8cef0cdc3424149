#include "classify/Resolver.h"
#include "sql/Scanner.h"

namespace countersign::classify {

using catalog::Oid;
using model::StatementClass;
using sql::Node;

namespace {

bool isColumnNamed(Node value, std::string_view name)
{
    return value.is("ColumnRef") && value["fields"].size() == 1 && value["fields"].at(0).text() == name;
}

} // namespace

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
        // With NULL for the value, it returns the one that the session started with.
        m_tracer.readSetting(name, m_place);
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
