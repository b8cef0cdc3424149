#include "classify/Collector.h"

#include "sql/Words.h"

#include <unordered_map>

namespace countersign::classify {

using catalog::Command;
using sql::Node;
using sql::Words;

namespace {

/// Nodes that run nothing themselves, though their children may.
constexpr Words inertNodes(
    "ResTarget BoolExpr NullTest BooleanTest CaseWhen CoalesceExpr MinMaxExpr TypeCast Alias "
    "String Integer Float Boolean BitString A_Star A_Indices WindowDef CollateClause NamedArgExpr GroupingSet "
    "GroupingFunc SetToDefault MultiAssignRef CurrentOfExpr OnConflictClause InferClause IndexElem MergeWhenClause "
    "MergeSupportFunc ColumnDef RangeTableFuncCol XmlExpr XmlSerialize CTESearchClause CTECycleClause Json*");

bool hasDefaultKeyword(Node tree)
{
    bool found = false;
    sql::walk(tree, [&](Node node) {
        found = found || node.is("SetToDefault");
        return node.is("ResTarget") || node.is("MultiAssignRef") || node.is("RowExpr");
    });
    return found;
}

Defaults defaultsOfInsert(Node columns, Node rows)
{
    Defaults defaults;
    if (!hasDefaultKeyword(rows)) {
        for (const Node column : columns) {
            defaults.exceptNamed.push_back(column["name"].text());
        }
        defaults.exceptFirst = columns ? 0 : rows.at(0).size();
    }
    return defaults;
}

} // namespace

void Collector::collect(Node root, bool goesToClient)
{
    if (goesToClient && root.is("SelectStmt")) {
        visitQuery(root, true);
    } else {
        push(root);
    }
    while (!m_pending.empty()) {
        const auto [node, scope] = m_pending.back();
        m_pending.pop_back();
        m_scope = scope;
        visit(node);
    }
}

void Collector::push(Node node)
{
    if (node) {
        m_pending.emplace_back(node, m_scope);
    }
}

void Collector::pushChildren(Node node)
{
    node.forEachChild([this](std::string_view, Node child) { push(child); });
}

void Collector::visit(Node node)
{
    using Visit = void (Collector::*)(Node);
    static const std::unordered_map<std::string_view, Visit> visits{
        {"A_Const", &Collector::visitConstant},
        {"ParamRef", &Collector::visitConstant},
        {"SQLValueFunction", &Collector::visitKeyword},
        {"ColumnRef", &Collector::visitColumn},
        {"A_Indirection", &Collector::visitIndirection},
        {"A_Expr", &Collector::visitOperator},
        {"FuncCall", &Collector::visitCall},
        {"RangeVar", &Collector::visitRelation},
        {"TypeName", &Collector::visitType},
        {"SubLink", &Collector::visitSubLink},
        {"CaseExpr", &Collector::visitCase},
        {"SortBy", &Collector::visitSort},
        {"JoinExpr", &Collector::visitJoin},
        {"A_ArrayExpr", &Collector::visitConstructor},
        {"RowExpr", &Collector::visitConstructor},
        {"RangeSubselect", &Collector::visitDerived},
        {"RangeFunction", &Collector::visitDerived},
        {"RangeTableFunc", &Collector::visitDerived},
        {"JsonTable", &Collector::visitDerived},
        {"RangeTableSample", &Collector::visitSample},
        {"SelectStmt", &Collector::visitNestedQuery},
        {"InsertStmt", &Collector::visitNestedQuery},
        {"UpdateStmt", &Collector::visitNestedQuery},
        {"DeleteStmt", &Collector::visitNestedQuery},
        {"MergeStmt", &Collector::visitNestedQuery},
    };
    const std::string_view type = node.type();
    if (const auto found = visits.find(type); found != visits.end()) {
        (this->*found->second)(node);
        return;
    }
    if (!type.empty() && !m_isDefinition && !inertNodes.contains(type)) {
        m_found.unknownNodeType = type;
    }
    pushChildren(node);
}

void Collector::visitNestedQuery(Node query)
{
    visitQuery(query, false);
}

void Collector::visitQuery(Node query, bool goesToClient)
{
    bind(query["withClause"]);
    if (!query.is("SelectStmt")) {
        addTarget(query);
    }
    query.forEachChild([&](std::string_view field, Node child) {
        if (field == "targetList" || field == "returningList") {
            visitOutputs(query, child, goesToClient);
        } else if (field == "intoClause") {
            m_found.into = child;
        } else if (field == "lockingClause") {
            m_found.locksRows = true;
        } else if (field != "withClause" && field != "relation") {
            push(child);
        }
    });
}

void Collector::visitOutputs(Node query, Node outputs, bool goesToClient)
{
    for (const Node output : outputs) {
        const Node value = output["val"];
        push(output["indirection"]);
        if (value.is("ColumnRef")) {
            if (value["fields"].at(0).is("A_Star")) {
                for (const std::string_view field : {"fromClause", "usingClause", "relation", "sourceRelation"}) {
                    expand(query[field]);
                }
            }
            addColumn(value, goesToClient && !output["name"], true);
        } else if (value.is("FuncCall")) {
            visitCall(value);
            m_found.calls.back().select = query;
        } else {
            push(value);
        }
    }
}

/// A subquery has outputs of its own, which say what it reads.
void Collector::expand(Node fromItem)
{
    sql::walk(fromItem, [this](Node node) {
        if (node["relname"]) {
            m_found.expandedRanges.push_back((node["alias"] ? node["alias"]["aliasname"] : node["relname"]).text());
        }
        return node.is("JoinExpr") || node.is("RangeTableSample");
    });
}

/// Without RECURSIVE, a query of a WITH sees only the names before its own.
void Collector::bind(Node with)
{
    const bool isRecursive = with["recursive"].flag();
    for (const Node cte : with["ctes"]) {
        if (!isRecursive) {
            pushDefinition(cte);
        }
        m_bindings.push_back({cte["ctename"].text(), m_scope});
        m_scope = m_bindings.size() - 1;
    }
    for (const Node cte : isRecursive ? with["ctes"] : Node()) {
        pushDefinition(cte);
    }
}

void Collector::pushDefinition(Node cte)
{
    if (cte["cycle_clause"]) {
        addOperator("<>");
    }
    pushChildren(cte);
}

void Collector::addTarget(Node statement)
{
    const Node target = statement["relation"];
    const auto addUpdate = [&](Node assignments) {
        m_found.relations.push_back({target, Command::Update, {.areUsed = hasDefaultKeyword(assignments)}});
    };
    if (statement.is("InsertStmt")) {
        m_found.relations.push_back(
            {target, Command::Insert, defaultsOfInsert(statement["cols"], statement["selectStmt"]["valuesLists"])});
    } else if (statement.is("UpdateStmt")) {
        addUpdate(statement["targetList"]);
    } else {
        m_found.relations.push_back({target, statement.is("DeleteStmt") ? Command::Delete : Command::Select});
    }
    if (statement["onConflictClause"]["action"].text() == "ONCONFLICT_UPDATE") {
        addUpdate(statement["onConflictClause"]["targetList"]);
    }
    for (const Node clause : statement["mergeWhenClauses"]) {
        const std::string_view action = clause["commandType"].text();
        if (action == "CMD_UPDATE") {
            addUpdate(clause["targetList"]);
        } else if (action != "CMD_NOTHING") {
            m_found.relations.push_back({target, action == "CMD_INSERT" ? Command::Insert : Command::Delete});
        }
    }
}

void Collector::visitRelation(Node relation)
{
    const catalog::Name name = nameOfRelation(relation);
    for (std::size_t scope = m_scope; scope != outermost && name.schema.empty(); scope = m_bindings[scope].outer) {
        if (m_bindings[scope].name == name.name) {
            addDerived(relation["alias"], name.name);
            return;
        }
    }
    if (relation["alias"]["colnames"]) {
        addDerived(relation["alias"]);
        expand(relation);
        m_found.usesAllColumns = true;
    }
    if (!m_isDefinition) {
        m_found.relations.push_back({relation});
    }
}

void Collector::addDerived(Node alias, std::string_view ownName)
{
    m_found.hasDerivedColumns = true;
    m_found.derivedNames.push_back(alias ? alias["aliasname"].text() : ownName);
}

void Collector::visitDerived(Node item)
{
    m_found.hasFunctionsInFrom = m_found.hasFunctionsInFrom || item.is("RangeFunction");
    addDerived(item["alias"], nameOf(item["functions"].at(0).at(0)["funcname"]).name);
    pushChildren(item);
}

void Collector::visitJoin(Node join)
{
    if (join["isNatural"].flag() || join["alias"]["colnames"]) {
        expand(join);
    }
    if (join["alias"]) {
        m_found.joinNames.push_back(join["alias"]["aliasname"].text());
    }
    for (const Node column : join["usingClause"]) {
        m_found.mentions.push_back({{}, column.text()});
    }
    if (join["usingClause"] || join["isNatural"].flag()) {
        addOperator("=");
        std::ranges::copy(join["usingClause"].names(), std::back_inserter(m_found.columns));
        m_found.usesAllColumns = m_found.usesAllColumns || !join["usingClause"];
        m_found.hasDerivedColumns = true;
    }
    for (const Node alias : {join["alias"], join["join_using_alias"]}) {
        if (alias) {
            addDerived(alias);
            m_found.usesAllColumns = m_found.usesAllColumns || alias["colnames"];
        }
    }
    pushChildren(join);
}

void Collector::visitSample(Node sample)
{
    m_found.calls.push_back({nameOf(sample["method"])});
    pushChildren(sample);
}

} // namespace countersign::classify
