#pragma once

#include "classify/References.h"

namespace countersign::classify {

/// Fills References from a tree. It works from a list rather than by recursion, since trees can be very deep.
class Collector {
public:
    Collector(References& references, bool isDefinition)
        : m_found(references)
        , m_isDefinition(isDefinition)
    {
    }

    void collect(sql::Node root, bool goesToClient);

private:
    /// One name that WITH defines, and the scope that it extends.
    struct Binding {
        std::string_view name;
        std::size_t outer;
    };
    static constexpr std::size_t outermost = SIZE_MAX;

    void push(sql::Node node);
    void pushChildren(sql::Node node);
    void visit(sql::Node node);
    void visitNestedQuery(sql::Node query);
    void visitQuery(sql::Node query, bool goesToClient);
    void visitOutputs(sql::Node query, sql::Node outputs, bool goesToClient);
    void expand(sql::Node fromItem);
    void bind(sql::Node with);
    void pushDefinition(sql::Node cte);
    void addTarget(sql::Node statement);
    void visitConstant(sql::Node constant);
    void visitKeyword(sql::Node keyword);
    void visitColumn(sql::Node column);
    void addColumn(sql::Node column, bool goesToClient, bool isOutput);
    void visitIndirection(sql::Node indirection);
    void addOperator(std::string_view name, sql::Node left = {}, sql::Node right = {});
    void visitOperator(sql::Node expression);
    void visitCall(sql::Node call);
    void visitRelation(sql::Node relation);
    void addDerived(sql::Node alias, std::string_view ownName = {});
    void visitDerived(sql::Node item);
    void visitType(sql::Node type);
    void visitSubLink(sql::Node link);
    void visitCase(sql::Node expression);
    void visitSort(sql::Node sort);
    void visitJoin(sql::Node join);
    void visitConstructor(sql::Node constructor);
    void visitSample(sql::Node sample);

    References& m_found;
    bool m_isDefinition;
    std::vector<std::pair<sql::Node, std::size_t>> m_pending;
    std::vector<Binding> m_bindings;
    std::size_t m_scope = outermost;
};

} // namespace countersign::classify
