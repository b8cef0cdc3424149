#include "classify/Circumstances.h"
#include "classify/Collector.h"
#include "classify/CompiledFunctions.h"

namespace countersign::classify {

using sql::Node;

void Collector::visitConstant(Node constant)
{
    m_found.hasUntypedValues = m_found.hasUntypedValues || constant.is("ParamRef") || constant["sval"];
    m_found.readsClock = m_found.readsClock || (constant["sval"] && namesMoment(constant.text()));
}

void Collector::visitKeyword(Node keyword)
{
    m_found.readsClock = m_found.readsClock || isClockKeyword(keyword["op"].text());
}

void Collector::visitColumn(Node column)
{
    addColumn(column, false, false);
}

void Collector::addColumn(Node column, bool goesToClient, bool isOutput)
{
    const catalog::Name name = nameOf(column["fields"]);
    if (!name.name.empty() || !name.schema.empty()) {
        m_found.mentions.push_back(name);
    }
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

void Collector::visitIndirection(Node indirection)
{
    for (const Node step : indirection["indirection"]) {
        if (step.is("String")) {
            m_found.columns.push_back(step.text());
            m_found.calls.push_back({.name = {{}, step.text()}, .mayBeField = true});
        }
    }
    pushChildren(indirection);
}

void Collector::addOperator(std::string_view name, Node left, Node right)
{
    m_found.operators.push_back({{{}, name}, left, right});
}

void Collector::visitOperator(Node expression)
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

void Collector::visitCall(Node call)
{
    const catalog::Name name = nameOf(call["funcname"]);
    m_found.calls.push_back({name, call});
    m_found.buildsArrays = m_found.buildsArrays || name.name.starts_with("array_");
    m_found.hasUntypedValues = m_found.hasUntypedValues || populatesRecord(name.name);
    call.forEachChild([this](std::string_view field, Node child) { push(field == "funcname" ? Node() : child); });
}

void Collector::visitType(Node type)
{
    m_found.types.push_back(type);
    push(type["typmods"]);
}

void Collector::visitSubLink(Node link)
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

void Collector::visitCase(Node expression)
{
    for (const Node branch : expression["arg"] ? expression["args"] : Node()) {
        addOperator("=", {}, branch["expr"]);
    }
    pushChildren(expression);
}

/// Sorting by an output's position works on a column that is named nowhere else.
void Collector::visitSort(Node sort)
{
    if (sort["useOp"]) {
        m_found.operators.push_back({nameOf(sort["useOp"])});
        m_found.usesAllColumns = true;
    }
    push(sort["node"]);
}

void Collector::visitConstructor(Node constructor)
{
    m_found.buildsArrays = m_found.buildsArrays || constructor.is("A_ArrayExpr");
    pushChildren(constructor);
}

} // namespace countersign::classify
