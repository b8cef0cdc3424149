#include "classify/Resolver.h"

#include <algorithm>
#include <charconv>

namespace countersign::classify {

using catalog::Name;
using catalog::Relation;
using sql::Node;

namespace {

std::string_view aliasOf(Node rangeVar)
{
    return rangeVar["alias"] ? rangeVar["alias"]["aliasname"].text() : rangeVar["relname"].text();
}

/// A name with a schema passes over an alias, and may mean a relation of an outer query.
bool isColumnOf(Node value, Node rangeVar, std::string_view column)
{
    const Name name = nameOf(value["fields"]);
    return value.is("ColumnRef") && value["fields"].size() <= 2 && name.name == column &&
           (name.schema.empty() || name.schema == aliasOf(rangeVar));
}

/// For a SELECT from one relation: the literal that its WHERE demands of this column.
std::optional<std::string_view> literalDemandedOf(Node select, std::string_view column)
{
    std::optional<std::string_view> literal;
    sql::walk(select["whereClause"], [&](Node node) {
        if (node["kind"].text() == "AEXPR_OP" && node["name"].names() == std::vector<std::string_view>{"="} &&
            isColumnOf(node["lexpr"], select["fromClause"].at(0), column) && node["rexpr"].is("A_Const")) {
            literal = node["rexpr"].text();
        }
        return node["boolop"].text() == "AND_EXPR";
    });
    return literal;
}

bool selectsOnlyFrom(Node select, std::string_view relation)
{
    const Node from = select["fromClause"];
    return from.size() == 1 && from.at(0)["relname"].text() == relation && !from.at(0)["alias"]["colnames"];
}

} // namespace

/// It goes by names alone, wherever in the text they stand, so a name that could mean the column counts as that.
void Resolver::resolveSecrets(const RelationReference& reference, const Relation& relation)
{
    if (!m_tracer.secrets().columnsOf(relation) || readsStatisticsOfOrdinaryTable(relation)) {
        return;
    }
    const auto isItsRow = [&](std::string_view name) {
        const bool isVersion = reference.command != catalog::Command::Select && (name == "old" || name == "new");
        return name == aliasOf(reference.node) || isVersion || std::ranges::count(m_references.joinNames, name) > 0;
    };
    // `alias.name` calls the function of that name on the whole row, unless there is such a column.
    const auto takesWholeRow = [&](Name name) {
        const bool mayBeCall = !relation.column(name.name) && !m_snapshot.functions({{}, name.name}, anySchema).empty();
        return isItsRow(name.name) || (isItsRow(name.schema) && (name.name.empty() || mayBeCall));
    };
    const bool readsAll = std::ranges::count(m_references.expandedRanges, aliasOf(reference.node)) > 0 ||
                          std::ranges::any_of(m_references.mentions, takesWholeRow);
    const auto isRead = [&](std::string_view column) {
        return readsAll || std::ranges::any_of(m_references.mentions, [&](Name name) {
                   return name.name == column && (name.schema.empty() || isItsRow(name.schema));
               });
    };
    m_tracer.readColumns(relation, isRead, m_place);
}

/// pg_stats is a security barrier, so nothing else in the query sees a row that the test of its name turns away.
bool Resolver::readsStatisticsOfOrdinaryTable(const Relation& relation)
{
    if (!catalog::isBuiltIn(relation.oid) || m_references.relations.size() != 1 || m_references.hasDerivedColumns ||
        relation.name != "pg_stats" || !selectsOnlyFrom(m_references.statement, relation.name)) {
        return false;
    }
    const auto name = literalDemandedOf(m_references.statement, "tablename");
    const auto tables = name ? m_snapshot.relations({{}, *name}, anySchema) : std::vector<const Relation*>();
    return !tables.empty() && std::ranges::all_of(tables, [this](const Relation* table) {
        const bool isTable =
            table->kind == catalog::RelationKind::Table || table->kind == catalog::RelationKind::PartitionedTable;
        return isTable && !m_tracer.secrets().columnsOf(*table);
    });
}

void Resolver::resolveSecrets(const CallReference& reference, const catalog::Function& builtIn)
{
    if (builtIn.name == "current_setting" && m_tracer.secrets().hasSetting(std::nullopt)) {
        m_tracer.readSetting(constantOf(reference.call["args"].at(0)), m_place);
    } else if (builtIn.name == "pg_get_triggerdef" && !describesOrdinaryTriggers(reference)) {
        m_tracer.readTriggerDefinitions(m_place);
    }
}

/// `SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid = '…'`, as psql asks, for a table with no such key.
bool Resolver::describesOrdinaryTriggers(const CallReference& reference)
{
    const Node from = reference.select["fromClause"].at(0);
    if (!selectsOnlyFrom(reference.select, "pg_trigger") || from["schemaname"].text() != "pg_catalog" ||
        !isColumnOf(reference.call["args"].at(0), from, "oid")) {
        return false;
    }
    const std::string_view digits = literalDemandedOf(reference.select, "tgrelid").value_or("");
    catalog::Oid oid = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), oid).ptr;
    // The server reads a leading zero as octal.
    const bool isDecimal = end == digits.data() + digits.size() && !digits.starts_with('0');
    const Relation* table = isDecimal ? m_snapshot.relation(oid) : nullptr;
    return table && !m_tracer.secrets().hasWebhookKeys(*table);
}

} // namespace countersign::classify
