#include "impact/History.h"

#include "impact/Syntax.h"
#include "sql/Quoting.h"

#include <algorithm>
#include <array>

namespace countersign::impact {
namespace {

bool isBareColumn(sql::Node column)
{
    const auto type = column["typeName"]["names"].names();
    bool isBare = column.is("ColumnDef") && !type.empty() && type.front() == (type.size() == 1 ? "text" : "pg_catalog");
    for (const auto constraint : column["constraints"]) {
        const auto kind = constraint["contype"].text();
        isBare = isBare && (kind == "CONSTR_NOTNULL" || kind == "CONSTR_PRIMARY" || kind == "CONSTR_UNIQUE");
    }
    return isBare;
}

bool createsBareTable(sql::Node statement)
{
    bool isBare = statement.is("CreateStmt") && statement["relation"]["schemaname"] && !statement["inhRelations"] &&
                  !statement["partspec"] && !statement["ofTypename"];
    for (const auto element : statement["tableElts"]) {
        isBare = isBare && isBareColumn(element);
    }
    return isBare;
}

} // namespace

void History::record(const classify::Classification& classification)
{
    m_isOpaque = m_isOpaque || classification.classes.contains(model::StatementClass::Opaque);
    if (classification.catalogChange != classify::CatalogChange::None) {
        m_changesSchema = true;
        m_reshaped.insert(classification.objects.begin(), classification.objects.end());
    }
    for (const auto& name : classification.settings) {
        m_changesSettings = m_changesSettings || !isOperationalSetting(name);
        m_movesNames = m_movesNames || name == "search_path";
    }
    if (classification.wallSetting == classify::WallSetting::ResetDefault) {
        m_changesSettings = true;
    }
}

void History::record(sql::Node statement)
{
    m_hasNestedObjects = m_hasNestedObjects || statement["schemaElts"];
    m_bareTable = createsBareTable(statement) ? relationName(statement["relation"]) : "";
    // With IF NOT EXISTS, it may be a table that an earlier statement made otherwise.
    if (m_reshaped.contains(m_bareTable) || m_hasNestedObjects || renamesObjects() || movesNames()) {
        m_bareTable.clear();
    }
    if (!statement.is("RenameStmt") && !statement.is("AlterObjectSchemaStmt")) {
        return;
    }
    m_renames = true;
    m_renamesSchema = m_renamesSchema || statement["renameType"].text() == "OBJECT_SCHEMA";
    if (statement["relation"] && !statement["subname"]) {
        for (const auto name : {statement["relation"]["relname"], statement["newname"]}) {
            m_movedNames.insert('.' + sql::quoteIdentifier(name.text()));
        }
    }
}

bool History::displaces(const Relation& relation) const
{
    return m_renamesSchema ||
           std::ranges::any_of(m_movedNames, [&](const std::string& name) { return relation.name.ends_with(name); });
}

bool History::changesRowsOf(const Relation& relation) const
{
    return m_hasUnknownRows || m_families.contains(relation.family);
}

bool History::reshapes(const Relation& relation) const
{
    return m_isOpaque || m_reshaped.contains(relation.name);
}

bool isOperationalSetting(std::string_view name)
{
    constexpr std::array<std::string_view, 5> names = {"application_name", "client_encoding", "client_min_messages",
                                                       "exit_on_error", "check_function_bodies"};
    return name.ends_with("_timeout") || name.starts_with("transaction_") || name.starts_with("default_transaction_") ||
           std::ranges::count(names, name) > 0;
}

} // namespace countersign::impact
