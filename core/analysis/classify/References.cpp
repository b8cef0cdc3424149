#include "classify/References.h"

#include "classify/Words.h"

#include <unordered_map>

namespace countersign::classify {

namespace {

using catalog::Command;
using sql::Node;

/// Nodes that run nothing themselves, though their children may.
constexpr Words inertNodes(
    "ResTarget BoolExpr NullTest BooleanTest CaseWhen CoalesceExpr MinMaxExpr TypeCast SQLValueFunction Alias "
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

/// Works from a list rather than by recursion, since trees can be thousands of levels deep.
class Collector {
public:
    Collector(References& references, bool isDefinition)
        : m_found(references)
        , m_isDefinition(isDefinition)
    {
    }

    void collect(Node root, bool goesToClient)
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

private:
    /// One name that WITH defines, and the scope that it extends.
    struct Binding {
        std::string_view name;
        std::size_t outer;
    };
    static constexpr std::size_t outermost = SIZE_MAX;

    void push(Node node)
    {
        if (node) {
            m_pending.emplace_back(node, m_scope);
        }
    }

    void pushChildren(Node node)
    {
        node.forEachChild([this](std::string_view, Node child) { push(child); });
    }

    void visit(Node node)
    {
        using Visit = void (Collector::*)(Node);
        static const std::unordered_map<std::string_view, Visit> visits{
            {"A_Const", &Collector::visitConstant},
            {"ParamRef", &Collector::visitConstant},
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

    void visitNestedQuery(Node query) { visitQuery(query, false); }

    void visitQuery(Node query, bool goesToClient)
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

    void visitOutputs(Node query, Node outputs, bool goesToClient)
    {
        for (const Node output : outputs) {
            const Node value = output["val"];
            push(output["indirection"]);
            if (value.is("ColumnRef")) {
                addColumn(value, goesToClient && !output["name"], true);
            } else if (value.is("FuncCall")) {
                visitCall(value);
                m_found.calls.back().select = query;
            } else {
                push(value);
            }
        }
    }

    /// Without RECURSIVE, a query of a WITH sees only the names before its own.
    void bind(Node with)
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

    void pushDefinition(Node cte)
    {
        if (cte["cycle_clause"]) {
            addOperator("<>");
        }
        pushChildren(cte);
    }

    void addTarget(Node statement)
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

    void visitConstant(Node constant)
    {
        m_found.hasUntypedValues = m_found.hasUntypedValues || constant.is("ParamRef") || constant["sval"];
    }

    void visitColumn(Node column) { addColumn(column, false, false); }

    void addColumn(Node column, bool goesToClient, bool isOutput)
    {
        const catalog::Name name = nameOf(column["fields"]);
        if (name.name.empty()) {
            m_found.usesAllColumns = m_found.usesAllColumns || !goesToClient;
            m_found.usesWholeRows = m_found.usesWholeRows || !isOutput;
            return;
        }
        if (!goesToClient) {
            m_found.columns.push_back(name.name);
        }
        if (!name.schema.empty()) {
            m_found.calls.push_back({.name = {{}, name.name}, .qualifier = name.schema, .mayBeField = true});
        }
    }

    void visitIndirection(Node indirection)
    {
        for (const Node step : indirection["indirection"]) {
            if (step.is("String")) {
                m_found.columns.push_back(step.text());
                m_found.calls.push_back({.name = {{}, step.text()}, .mayBeField = true});
            }
        }
        pushChildren(indirection);
    }

    void addOperator(std::string_view name, Node left = {}, Node right = {})
    {
        m_found.operators.push_back({{{}, name}, left, right});
    }

    void visitOperator(Node expression)
    {
        const std::string_view kind = expression["kind"].text();
        const Node left = expression["lexpr"];
        const Node right = expression["rexpr"];
        if (kind.find("BETWEEN") == std::string_view::npos) {
            m_found.operators.push_back(
                {nameOf(expression["name"]), left, right, kind == "AEXPR_OP" || kind.ends_with("LIKE")});
        } else {
            for (const std::string_view name : {"<", "<=", ">", ">="}) {
                addOperator(name, left, right);
            }
        }
        push(left);
        push(right);
    }

    void visitCall(Node call)
    {
        const catalog::Name name = nameOf(call["funcname"]);
        m_found.calls.push_back({name, call});
        m_found.buildsArrays = m_found.buildsArrays || name.name.starts_with("array_");
        m_found.hasUntypedValues =
            m_found.hasUntypedValues || name.name.find("populate_record") != std::string_view::npos;
        call.forEachChild([this](std::string_view field, Node child) { push(field == "funcname" ? Node() : child); });
    }

    void visitRelation(Node relation)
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
            m_found.usesAllColumns = true;
        }
        if (!m_isDefinition) {
            m_found.relations.push_back({relation});
        }
    }

    void addDerived(Node alias, std::string_view ownName = {})
    {
        m_found.hasDerivedColumns = true;
        m_found.derivedNames.push_back(alias ? alias["aliasname"].text() : ownName);
    }

    void visitDerived(Node item)
    {
        m_found.hasFunctionsInFrom = m_found.hasFunctionsInFrom || item.is("RangeFunction");
        addDerived(item["alias"], nameOf(item["functions"].at(0).at(0)["funcname"]).name);
        pushChildren(item);
    }

    void visitType(Node type)
    {
        m_found.types.push_back(type);
        push(type["typmods"]);
    }

    void visitSubLink(Node link)
    {
        const std::string_view kind = link["subLinkType"].text();
        if (link["operName"]) {
            m_found.operators.push_back({nameOf(link["operName"]), link["testexpr"]});
        } else if (kind == "ANY_SUBLINK") {
            addOperator("=", link["testexpr"]);
        }
        m_found.buildsArrays = m_found.buildsArrays || kind == "ARRAY_SUBLINK";
        pushChildren(link);
    }

    void visitCase(Node expression)
    {
        for (const Node branch : expression["arg"] ? expression["args"] : Node()) {
            addOperator("=", {}, branch["expr"]);
        }
        pushChildren(expression);
    }

    /// Sorting by an output's position works on a column that is named nowhere else.
    void visitSort(Node sort)
    {
        if (sort["useOp"]) {
            m_found.operators.push_back({nameOf(sort["useOp"])});
            m_found.usesAllColumns = true;
        }
        push(sort["node"]);
    }

    void visitJoin(Node join)
    {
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

    void visitConstructor(Node constructor)
    {
        m_found.buildsArrays = m_found.buildsArrays || constructor.is("A_ArrayExpr");
        pushChildren(constructor);
    }

    void visitSample(Node sample)
    {
        m_found.calls.push_back({nameOf(sample["method"])});
        pushChildren(sample);
    }

    References& m_found;
    bool m_isDefinition;
    std::vector<std::pair<Node, std::size_t>> m_pending;
    std::vector<Binding> m_bindings;
    std::size_t m_scope = outermost;
};

} // namespace

void References::addStatement(Node tree)
{
    Collector(*this, false).collect(tree, true);
}

void References::addNested(Node tree)
{
    Collector(*this, false).collect(tree, false);
}

void References::addDefinition(Node tree)
{
    Collector(*this, true).collect(tree, false);
}

bool isQuery(Node tree)
{
    return Words("SelectStmt InsertStmt UpdateStmt DeleteStmt MergeStmt").contains(tree.type());
}

catalog::Name nameOf(Node parts)
{
    catalog::Name name;
    for (const Node part : parts) {
        name = {name.name, part.text()};
    }
    return name;
}

catalog::Name nameOfRelation(Node rangeVar)
{
    return {rangeVar["schemaname"].text(), rangeVar["relname"].text()};
}

} // namespace countersign::classify
