#include "impact/Clauses.h"

#include "impact/Syntax.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::impact {

namespace {

using model::RowAction;

/// What follows the target's name and alias. Keywords cannot show where that is: a table may be called `set`.
Phrase afterTarget(sql::Node target, Phrase text)
{
    if (text.has(0, "only")) {
        text = text.from(1);
    }
    if (text.has(0, "(")) {
        text = text.enclosed().after;
    } else {
        text = text.from(1);
        while (text.has(0, ".") || text.has(0, "uescape")) {
            text = text.from(2);
        }
    }
    if (text.has(0, "*")) {
        text = text.from(1);
    }
    return target["alias"] ? text.from(text.has(0, "as") ? 2 : 1) : text;
}

/// One column's share of `(a, b) = (1, 2)` or of `(a, b) = (SELECT …)`.
Assignment readShare(Assignment assignment, Phrase source)
{
    const auto row = assignment.tree["source"];
    const auto index = static_cast<std::size_t>(assignment.tree["colno"].integer() - 1);
    const auto width = static_cast<std::size_t>(assignment.tree["ncolumns"].integer());
    if (row.is("SubLink")) {
        std::vector<std::string> names;
        for (std::size_t column = 0; column < width; ++column) {
            names.push_back(fmt::format("c{}", column));
        }
        assignment.value =
            fmt::format("(select c{} from {} countersign_row({}))", index, source.text(), fmt::join(names, ", "));
    } else if (const auto items = source.enclosed().before.split(","); items.size() == width) {
        assignment.tree = row["args"].at(index);
        assignment.value = items[index].text();
    }
    return assignment;
}

std::vector<Assignment> readAssignments(sql::Node targets, Phrase list)
{
    const auto items = list.split(",");
    std::vector<Assignment> assignments;
    std::size_t started = 0;
    for (const auto target : targets) {
        Assignment assignment{.column = std::string(target["name"].text()), .tree = target["val"]};
        if (assignment.tree["colno"].integer() <= 1) {
            ++started;
        }
        const auto source = started <= items.size() ? items[started - 1].cut("=").after : Phrase();
        if (assignment.tree.is("MultiAssignRef")) {
            assignment = readShare(assignment, source);
        } else {
            assignment.value = source.text();
        }
        if (source.isEmpty() || target["indirection"] || assignment.tree.is("SetToDefault")) {
            assignment.value.reset();
        }
        assignments.push_back(std::move(assignment));
    }
    return assignments;
}

/// Reads the WHERE clause, and returns what comes before it.
Phrase readCondition(Write& write, sql::Node where, Phrase text)
{
    const auto parts = text.cut("where");
    if (where.is("CurrentOfExpr")) {
        write.obstacle = "it changes the row that a cursor stands on";
    } else if (where) {
        write.condition = parts.after.text();
    }
    return parts.before;
}

Write readDelete(sql::Node tree, Phrase text)
{
    Write write{.action = RowAction::Delete, .target = tree["relation"]};
    write.sources = readCondition(write, tree["whereClause"], text).cut("using").after.text();
    return write;
}

Write readUpdate(sql::Node tree, Phrase text)
{
    Write write{.action = RowAction::Update, .target = tree["relation"]};
    const auto parts = readCondition(write, tree["whereClause"], afterTarget(write.target, text.from(1))).cut("from");
    write.sources = parts.after.text();
    write.assignments = readAssignments(tree["targetList"], parts.before.from(1));
    return write;
}

Conflict readConflict(sql::Node clause)
{
    Conflict conflict{.constraint = std::string(clause["infer"]["conname"].text()),
                      .assignments = clause["targetList"],
                      .condition = clause["whereClause"]};
    for (const auto key : clause["infer"]["indexElems"]) {
        conflict.keys.emplace(key["name"].text());
    }
    return conflict;
}

Insertion readInsertedColumns(sql::Node columns, sql::Node overriding)
{
    Insertion insertion{.storesItsValues = overriding.text() != "OVERRIDING_USER_VALUE"};
    for (const auto column : columns) {
        insertion.columns.emplace_back(column["name"].text());
        insertion.storesItsValues = insertion.storesItsValues && !column["indirection"];
    }
    return insertion;
}

/// `text` holds one row of VALUES, in its parentheses.
Insertion::Row readRow(Phrase text)
{
    Insertion::Row row;
    for (const auto item : text.enclosed().before.split(",")) {
        row.push_back(item.has(0, "default") ? std::nullopt : std::optional(item.text()));
    }
    return row;
}

/// Whether the list has a `*`, which stands for any number of values.
bool hasStar(sql::Node list)
{
    bool found = false;
    sql::walk(list, [&found](sql::Node node) {
        found = found || node.is("A_Star");
        return !node.is("SubLink");
    });
    return found;
}

Insertion readInsertion(sql::Node tree, Phrase text)
{
    constexpr std::size_t mostListedRows = 1000;
    const auto query = tree["selectStmt"];
    const auto lists = query["valuesLists"];
    auto insertion = readInsertedColumns(tree["cols"], tree["override"]);
    insertion.storesItsValues = insertion.storesItsValues && query;
    const auto list = lists ? lists.at(0) : query["targetList"];
    if (!list || hasStar(list)) {
        return insertion;
    }
    insertion.width = list.size();
    const bool isBare = !query["sortClause"] && !query["limitCount"] && !query["limitOffset"];
    if (text.has(0, "values") && lists && isBare && lists.size() <= mostListedRows) {
        std::ranges::transform(text.from(1).split(","), std::back_inserter(insertion.rows), readRow);
    }
    return insertion;
}

std::optional<std::int64_t> listedRowsOf(sql::Node query)
{
    if (!query) {
        return 1;
    }
    const auto rows = query["valuesLists"];
    if (!rows || query["limitCount"] || query["limitOffset"]) {
        return std::nullopt;
    }
    return static_cast<std::int64_t>(rows.size());
}

std::vector<Write> readInsert(sql::Node tree, Phrase text)
{
    Write insert{.action = RowAction::Insert, .target = tree["relation"]};
    insert.listedRows = listedRowsOf(tree["selectStmt"]);
    auto query = afterTarget(insert.target, text.from(2));
    if (tree["cols"]) {
        query = query.enclosed().after;
    }
    if (query.has(0, "overriding")) {
        query = query.from(3);
    }
    if (insert.listedRows == 1 && tree["selectStmt"]) {
        auto values = query;
        while (values.has(0, "(")) {
            values = values.enclosed().before;
        }
        insert.onlyRow = values.cut("values").after.enclosed().before.text();
    }
    const auto clause = tree["onConflictClause"];
    if (!clause) {
        insert.sources = query.text();
        insert.insertion = readInsertion(tree, query);
        return {insert};
    }

    auto start = query.size();
    for (const auto position : query.positions("on")) {
        start = query.has(position + 1, "conflict") ? position : start;
    }
    insert.sources = query.first(start).text();
    insert.insertion = readInsertion(tree, query.first(start));
    insert.conflict = readConflict(clause);
    if (clause["action"].text() != "ONCONFLICT_UPDATE") {
        return {insert};
    }
    auto update = insert;
    update.action = RowAction::Update;
    const auto list = readCondition(update, clause["whereClause"], query.from(start).cut("do").after.from(2));
    update.assignments = readAssignments(clause["targetList"], list);
    return {insert, update};
}

Insertion readMergeInsertion(sql::Node clause, Phrase text)
{
    auto insertion = readInsertedColumns(clause["targetList"], clause["override"]);
    insertion.storesItsValues = insertion.storesItsValues && clause["values"] && !hasStar(clause["values"]);
    if (insertion.storesItsValues) {
        insertion.width = clause["values"].size();
        insertion.rows = {readRow(text.cut("values").after)};
    }
    return insertion;
}

/// Each WHEN clause is an UPDATE … FROM, a DELETE … USING or an INSERT … SELECT, for the rows that earlier ones leave.
std::vector<Write> readMerge(sql::Node tree, Phrase text)
{
    const auto target = tree["relation"];
    const auto parts = afterTarget(target, text.from(2)).from(1).split("when");
    const auto on = parts.at(0).positions("on").back();
    const auto source = parts[0].first(on).text();
    const auto join = parts[0].from(on + 1).text();

    std::vector<Write> writes;
    std::string leftMatched = fmt::format("({})", join);
    std::string leftUnmatched = fmt::format("not exists (select from {} where {})",
                                            Write{.target = target}.targetItem(relationName(target)), leftMatched);
    std::size_t index = 0;
    for (const auto clause : tree["mergeWhenClauses"]) {
        const auto halves = parts.at(++index).cut("then");
        const auto test = clause["condition"] ? halves.before.cut("and").after.text() : "true";
        const bool isMatched = halves.before.has(0, "matched");
        const bool isBySource = halves.before.has(2, "by") && halves.before.has(3, "source");
        auto& left = isMatched ? leftMatched : leftUnmatched;

        Write write{.target = target, .sources = source, .condition = fmt::format("{} and ({})", left, test)};
        if (isBySource) {
            write.obstacle = "rows that MERGE does not match by source are not counted";
        } else {
            left += fmt::format(" and ({}) is not true", test);
        }
        if (halves.after.has(0, "insert")) {
            write.action = RowAction::Insert;
            write.insertion = readMergeInsertion(clause, halves.after);
            write.insertion.from = write.matches();
            write.sources = "select " + write.matches();
        } else if (halves.after.has(0, "update")) {
            write.action = RowAction::Update;
            write.assignments = readAssignments(clause["targetList"], halves.after.from(2));
        } else if (!halves.after.has(0, "delete")) {
            continue;
        }
        writes.push_back(std::move(write));
    }
    return writes;
}

std::vector<Write> readWrites(sql::Node tree, Phrase text)
{
    if (tree.is("DeleteStmt")) {
        return {readDelete(tree, text)};
    }
    if (tree.is("UpdateStmt")) {
        return {readUpdate(tree, text)};
    }
    return tree.is("InsertStmt") ? readInsert(tree, text) : readMerge(tree, text);
}

} // namespace

bool isModification(sql::Node tree)
{
    return tree.is("InsertStmt") || tree.is("UpdateStmt") || tree.is("DeleteStmt") || tree.is("MergeStmt");
}

std::vector<Write> readClauses(sql::Node tree, Phrase text)
{
    const auto parts = text.cut("returning");
    auto writes = readWrites(tree, parts.before);
    for (auto& write : writes) {
        write.returned = parts.after.text();
    }
    return writes;
}

} // namespace countersign::impact
