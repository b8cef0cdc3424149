#include "impact/Write.h"

#include "impact/Clauses.h"
#include "impact/Syntax.h"
#include "sql/Quoting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::impact {

namespace {

struct CommonTable {
    std::string name;
    sql::Node tree;
    Phrase query;
    /// As a CTE that only reads. Absent where none can give the same rows.
    std::optional<std::string> reading;
};

struct WithClause {
    bool isRecursive = false;
    std::vector<CommonTable> tables;
    /// The statement that follows it.
    Phrase rest;

    /// A CTE never hides a statement's target, but would hide it from a query that spells it the same way.
    [[nodiscard]] bool hidesTargetOf(sql::Node statement) const
    {
        return std::ranges::count(tables, relationName(statement["relation"]), &CommonTable::name) > 0;
    }
};

/// What a plain DELETE returns is what the same SELECT finds.
std::optional<std::string> readingOfDelete(sql::Node tree, Phrase query)
{
    if (!tree.is("DeleteStmt") || tree["usingClause"] || tree["withClause"] || !tree["returningList"]) {
        return std::nullopt;
    }
    const auto parts = query.cut("returning");
    return fmt::format("select {} {}", parts.after.text(), parts.before.from(1).text());
}

/// Skips the SEARCH and CYCLE clauses of a recursive CTE, each of which ends with a keyword and a name.
Phrase skipSearchAndCycle(Phrase rest)
{
    if (rest.has(0, "search")) {
        rest = rest.cut("set").after.from(1);
    }
    return rest.has(0, "cycle") ? rest.cut("using").after.from(1) : rest;
}

WithClause readWith(sql::Node tree, Phrase statement)
{
    WithClause clause{.isRecursive = tree["withClause"]["recursive"].flag(), .rest = statement};
    for (const auto table : tree["withClause"]["ctes"]) {
        const auto whole = clause.rest.from(clause.tables.empty() && clause.isRecursive ? 2 : 1);
        const auto head = whole.cut("as");
        const auto body = head.after.enclosed();
        clause.rest = skipSearchAndCycle(body.after);

        CommonTable common{sql::quoteIdentifier(table["ctename"].text()), table["ctequery"], body.before};
        if (common.tree.is("SelectStmt")) {
            common.reading = whole.first(whole.size() - clause.rest.size()).text();
        } else if (const auto reading = readingOfDelete(common.tree, common.query)) {
            common.reading = fmt::format("{} as ({})", head.before.text(), *reading);
        }
        clause.tables.push_back(std::move(common));
    }
    for (auto& table : clause.tables) {
        if (isModification(table.tree) && clause.hidesTargetOf(table.tree)) {
            table.reading.reset();
        }
    }
    return clause;
}

/// The names that a statement may take from a WITH clause, other than in that clause itself.
std::set<std::string> namesReadBy(sql::Node tree)
{
    std::set<std::string> names;
    tree.forEachChild([&](std::string_view field, sql::Node child) {
        if (field != "relation" && field != "withClause") {
            names.merge(Mentions(child).relations);
        }
    });
    return names;
}

/// Gives the write the CTEs that it needs, of the first `visible`.
void supplyCommonTables(Write& write, std::set<std::string> needed, const WithClause& clause, std::size_t visible)
{
    const auto tables = std::span(clause.tables).first(clause.isRecursive ? clause.tables.size() : visible);
    for (std::size_t known = 0; known != needed.size();) {
        known = needed.size();
        for (const auto& table : tables) {
            if (needed.contains(table.name)) {
                needed.merge(Mentions(table.tree).relations);
            }
        }
    }
    std::vector<std::string> readings;
    for (const auto& table : tables) {
        if (needed.contains(table.name) && table.reading) {
            readings.push_back(*table.reading);
        } else if (needed.contains(table.name)) {
            write.obstacle = fmt::format("it depends on the rows that {} returns as it changes them", table.name);
        }
    }
    if (!readings.empty()) {
        write.with = fmt::format("with {}{}", clause.isRecursive ? "recursive " : "", fmt::join(readings, ", "));
    }
}

} // namespace

std::string Write::reference() const
{
    const auto alias = target["alias"]["aliasname"].text();
    return sql::quoteIdentifier(alias.empty() ? target["relname"].text() : alias);
}

std::string Write::targetItem(const std::string& name) const
{
    return fmt::format("{}{}{}", target["inh"].flag() ? "" : "only ", name, target["alias"] ? " " + reference() : "");
}

std::string Write::matches() const
{
    return fmt::format("{}{} where ({})", sources.empty() ? "" : "from ", sources, condition);
}

std::string Write::test(const std::string& filter) const
{
    return sources.empty() ? fmt::format("({}) and {}", condition, filter)
                           : fmt::format("exists (select {} and {})", matches(), filter);
}

std::optional<std::vector<Write>> writesOf(const sql::Statement& statement)
{
    const auto tree = statement.tree();
    if (tree.is("CopyStmt") && tree["is_from"].flag()) {
        return std::vector<Write>{{.action = model::RowAction::Insert,
                                   .target = tree["relation"],
                                   .obstacle = "COPY reads its rows only as it runs, so they are not shown"}};
    }
    if (!isModification(tree) && !(tree.is("SelectStmt") && !tree["intoClause"])) {
        return std::nullopt;
    }
    const auto tokens = sql::scan(statement.text());
    const auto clause = readWith(tree, Phrase(tokens));

    std::vector<Write> writes;
    for (std::size_t origin = 0; origin <= clause.tables.size(); ++origin) {
        const bool isMain = origin == clause.tables.size();
        const auto part = isMain ? tree : clause.tables[origin].tree;
        if (!isModification(part)) {
            continue;
        }
        const auto text = isMain ? clause.rest : readWith(part, clause.tables[origin].query).rest;
        for (auto& write : readClauses(part, text)) {
            write.origin = origin;
            supplyCommonTables(write, namesReadBy(part), clause, origin);
            if (!isMain && part["withClause"]) {
                write.obstacle = "it is a data-modifying CTE with a WITH clause of its own";
            }
            if (part.is("MergeStmt") && clause.hidesTargetOf(part)) {
                write.obstacle = "a CTE has the name of its target";
            }
            writes.push_back(std::move(write));
        }
    }
    return writes;
}

} // namespace countersign::impact
