#include "impact/cost/RowDemands.h"

#include "impact/Queries.h"
#include "impact/Syntax.h"
#include "sql/Words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace countersign::impact {

namespace {

/// What in a table's rows would make a statement fail.
using Obstacles = std::set<std::string_view>;

constexpr std::string_view duplicateObstacle = "duplicate values";
constexpr std::string_view nullObstacle = "a NULL";
constexpr std::string_view violationObstacle = "a row that breaks the constraint";

void addObstaclesTo(sql::Node constraint, Obstacles& obstacles)
{
    const auto type = constraint["contype"].text();
    if (constraint["skip_validation"].flag()) {
        return;
    }
    if (sql::Words("CONSTR_CHECK CONSTR_FOREIGN CONSTR_EXCLUSION").contains(type)) {
        obstacles.insert(violationObstacle);
    }
    if (sql::Words("CONSTR_UNIQUE CONSTR_PRIMARY").contains(type) && !constraint["indexname"]) {
        obstacles.insert(duplicateObstacle);
    }
    if (sql::Words("CONSTR_NOTNULL CONSTR_PRIMARY").contains(type) && constraint["keys"]) {
        obstacles.insert(nullObstacle);
    }
}

Obstacles obstaclesTo(sql::Node statement)
{
    Obstacles obstacles;
    if (statement.is("IndexStmt") && statement["unique"].flag()) {
        obstacles.insert(duplicateObstacle);
    }
    for (const auto command : statement["cmds"]) {
        const auto type = command["subtype"].text();
        if (type == "AT_AddConstraint") {
            addObstaclesTo(command["def"], obstacles);
        } else if (type == "AT_AddColumn") {
            for (const auto constraint : command["def"]["constraints"]) {
                addObstaclesTo(constraint, obstacles);
            }
        } else if (type == "AT_ValidateConstraint") {
            obstacles.insert(violationObstacle);
        } else if (type == "AT_SetNotNull") {
            obstacles.insert(nullObstacle);
        } else if (type == "AT_AlterColumnType") {
            obstacles.insert("a value that does not fit the new type");
        }
    }
    return obstacles;
}

/// A domain can bring a default of its own.
bool typeMayFill(sql::Node column, postgres::Backend& target)
{
    const std::string name(column["typeName"]["names"].names().back());
    return !queryCatalog(target, "select 1 from pg_type where typname = $1 and typdefault is not null", {name})
                .rows.empty();
}

/// The command that adds a column which no existing row can have.
sql::Node unfillableAddition(sql::Node statement, postgres::Backend& target)
{
    for (const auto command : statement["cmds"]) {
        if (command["subtype"].text() == "AT_AddColumn" && isRequiredAndUnfilled(command["def"]) &&
            !typeMayFill(command["def"], target)) {
            return command;
        }
    }
    return {};
}

bool leavesRowsInPlace(const Line& line)
{
    return line.kind == Line::Kind::Plain ||
           sql::Words("AlterTableStmt IndexStmt CreateStmt").contains(line.tree().type());
}

/// `isSure` says that the column will be added, and to the rows that the table has now.
std::string unfillableNote(std::size_t number, const Relation& table, bool isSure, Prober& prober)
{
    const auto size = prober.countAll(table, table.name);
    const bool hasRows = isSure && size.count.value_or(0) > 0;
    if (hasRows && size.basis == model::Basis::Counted) {
        return fmt::format("Statement {} will fail: it adds a NOT NULL column without a default, and {} has rows.",
                           number, table.name);
    }
    return fmt::format("Statement {} adds a NOT NULL column without a default, so it fails if {} has any row by "
                       "then.{}",
                       number, table.name, hasRows ? " By its statistics, it has." : "");
}

} // namespace

bool isRequiredAndUnfilled(sql::Node column)
{
    bool isRequired = false;
    bool isFilled = sql::Words("serial* smallserial bigserial").contains(column["typeName"]["names"].at(0).text());
    for (const auto constraint : column["constraints"]) {
        const auto type = constraint["contype"].text();
        isRequired = isRequired || sql::Words("CONSTR_NOTNULL CONSTR_PRIMARY").contains(type);
        isFilled = isFilled || sql::Words("CONSTR_DEFAULT CONSTR_IDENTITY CONSTR_GENERATED").contains(type);
    }
    return isRequired && !isFilled;
}

std::vector<std::string> noteRowDemands(std::span<const Line> lines, postgres::Backend& target, Relations& relations,
                                        Prober& prober)
{
    std::vector<std::string> notes;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const auto tree = lines[index].tree();
        const auto obstacles = obstaclesTo(tree);
        const auto addition = unfillableAddition(tree, target);
        const auto* table = addition || !obstacles.empty() ? relations.find(relationName(tree["relation"])) : nullptr;
        if (table == nullptr) {
            continue;
        }
        if (addition) {
            const bool isSure =
                !addition["missing_ok"].flag() && std::ranges::all_of(lines.first(index), leavesRowsInPlace);
            notes.push_back(unfillableNote(index + 1, *table, isSure, prober));
        }
        if (!obstacles.empty()) {
            notes.push_back(fmt::format("Whether statement {} succeeds depends on the rows of {}, which were not "
                                        "checked: it fails on {}.",
                                        index + 1, table->name, fmt::join(obstacles, " or ")));
        }
    }
    return notes;
}

} // namespace countersign::impact
