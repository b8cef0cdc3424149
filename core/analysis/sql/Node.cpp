#include "sql/NodeAccess.h"

#include <algorithm>
#include <bit>

namespace countersign::sql {

namespace {

namespace dom = simdjson::dom;

/// libpg_query omits the type of a node where the field that holds it allows only one.
std::string_view impliedType(std::string_view field)
{
    static constexpr std::array<std::pair<std::string_view, std::string_view>, 18> types{{
        {"relation", "RangeVar"},
        {"typeName", "TypeName"},
        {"alias", "Alias"},
        {"larg", "SelectStmt"},
        {"rarg", "SelectStmt"},
        {"withClause", "WithClause"},
        {"over", "WindowDef"},
        {"onConflictClause", "OnConflictClause"},
        {"infer", "InferClause"},
        {"intoClause", "IntoClause"},
        {"into", "IntoClause"},
        {"funccall", "FuncCall"},
        {"rel", "RangeVar"},
        {"view", "RangeVar"},
        {"table", "RangeVar"},
        {"pktable", "RangeVar"},
        {"sequence", "RangeVar"},
        {"typevar", "RangeVar"},
    }};
    for (const auto& [name, type] : types) {
        if (name == field) {
            return type;
        }
    }
    return {};
}

/// The scalar inside a value node or a constant, which may be wrapped twice.
Node scalarOf(Node node, std::string_view field)
{
    while (node && NodeAccess::unwrap(node).is_object()) {
        node = node[field];
    }
    return node;
}

template <typename Value>
Value valueOf(const Node& node)
{
    Value value{};
    return node && NodeAccess::unwrap(node).get(value) == simdjson::SUCCESS ? value : Value{};
}

} // namespace

Node NodeAccess::wrap(dom::element element, std::string_view field)
{
    Node node;
    dom::object object;
    if (element.get(object) == simdjson::SUCCESS) {
        const auto first = object.begin();
        if (first == object.end() && field.empty()) {
            return {};
        }
        const std::string_view key = first == object.end() ? field : first.key();
        if (key.front() >= 'A' && key.front() <= 'Z' && first.value().is_object()) {
            node.m_type = key;
            element = first.value();
        } else {
            node.m_type = impliedType(field);
        }
    }
    node.m_element = std::bit_cast<Node::Handle>(element);
    return node.is("List") ? node["items"] : node;
}

dom::element NodeAccess::unwrap(const Node& node)
{
    return std::bit_cast<dom::element>(node.m_element);
}

Node Node::operator[](std::string_view field) const
{
    dom::element child;
    if (!*this || NodeAccess::unwrap(*this).at_key(field).get(child) != simdjson::SUCCESS) {
        return {};
    }
    return NodeAccess::wrap(child, field);
}

std::string_view Node::text() const
{
    const Node string = scalarOf(*this, "sval");
    return valueOf<std::string_view>(string ? string : scalarOf(*this, "fval"));
}

std::int64_t Node::integer() const
{
    return valueOf<std::int64_t>(scalarOf(*this, "ival"));
}

bool Node::flag() const
{
    return valueOf<bool>(scalarOf(*this, "boolval"));
}

std::vector<std::string_view> Node::names() const
{
    std::vector<std::string_view> parts;
    for (const Node part : *this) {
        parts.push_back(part.text());
    }
    return parts;
}

bool Node::isList() const
{
    return *this && NodeAccess::unwrap(*this).is_array();
}

Node::Iterator Node::begin() const
{
    Iterator position;
    if (isList()) {
        position.m_position = std::bit_cast<Handle>(valueOf<dom::array>(*this).begin());
    }
    return position;
}

Node::Iterator Node::end() const
{
    Iterator position;
    if (isList()) {
        position.m_position = std::bit_cast<Handle>(valueOf<dom::array>(*this).end());
    }
    return position;
}

std::size_t Node::size() const
{
    return isList() ? valueOf<dom::array>(*this).size() : 0;
}

Node Node::at(std::size_t index) const
{
    dom::element item;
    return isList() && NodeAccess::unwrap(*this).at(index).get(item) == simdjson::SUCCESS ? NodeAccess::wrap(item)
                                                                                          : Node();
}

void Node::forEachChild(const std::function<void(std::string_view, Node)>& visit) const
{
    dom::object object;
    if (!*this || NodeAccess::unwrap(*this).get(object) != simdjson::SUCCESS) {
        for (const Node item : *this) {
            if (item) {
                visit({}, item);
            }
        }
        return;
    }
    for (const dom::key_value_pair field : object) {
        if (!field.value.is_object() && !field.value.is_array()) {
            continue;
        }
        if (const Node child = NodeAccess::wrap(field.value, field.key)) {
            visit(field.key, child);
        }
    }
}

Node Node::Iterator::operator*() const
{
    return NodeAccess::wrap(*std::bit_cast<dom::array::iterator>(m_position));
}

Node::Iterator& Node::Iterator::operator++()
{
    auto position = std::bit_cast<dom::array::iterator>(m_position);
    m_position = std::bit_cast<Handle>(++position);
    return *this;
}

void walk(Node root, const std::function<bool(Node)>& visit)
{
    std::vector<Node> pending{root};
    while (!pending.empty()) {
        const Node node = pending.back();
        pending.pop_back();
        if (!node || (!node.isList() && !visit(node))) {
            continue;
        }
        const auto firstChild = std::ssize(pending);
        node.forEachChild([&](std::string_view, Node child) { pending.push_back(child); });
        std::reverse(pending.begin() + firstChild, pending.end());
    }
}

} // namespace countersign::sql
