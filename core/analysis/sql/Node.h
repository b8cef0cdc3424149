#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace countersign::sql {

/// A view of one value in a parse tree: a node, a list, a scalar, or nothing. Valid while its Script lives.
///
/// Types and fields have the names of PostgreSQL's parsenodes.h. A field that is absent, false, zero or empty gives
/// a null Node, on which every call is safe, so `statement["relation"]["relname"].text()` needs no checks.
class Node {
public:
    class Iterator;

    Node() = default;

    explicit operator bool() const { return m_element[0] != 0; }

    /// "SelectStmt", "RangeVar" and so on. Empty for lists, scalars, and a few structs that only one field can hold.
    [[nodiscard]] std::string_view type() const { return m_type; }
    [[nodiscard]] bool is(std::string_view type) const { return m_type == type; }

    Node operator[](std::string_view field) const;

    /// A string or enum field, a String or Float node, or an A_Const that holds one. Otherwise empty.
    [[nodiscard]] std::string_view text() const;
    /// A number field, an Integer node, or an A_Const that holds one. libpg_query 15 gives 0 for negative constants.
    [[nodiscard]] std::int64_t integer() const;
    /// A boolean field, a Boolean node, or an A_Const that holds one.
    [[nodiscard]] bool flag() const;
    /// The texts of a list, such as the parts of a qualified name. A `*` gives an empty one.
    [[nodiscard]] std::vector<std::string_view> names() const;

    /// A list field, or a List node. Anything else has no items.
    [[nodiscard]] bool isList() const;
    [[nodiscard]] Iterator begin() const;
    [[nodiscard]] Iterator end() const;
    [[nodiscard]] std::size_t size() const;
    /// Null when out of range. Takes time in proportion to the index.
    [[nodiscard]] Node at(std::size_t index) const;

    /// Visits the fields that hold a node or a list, or the items of a list with an empty field name.
    void forEachChild(const std::function<void(std::string_view field, Node child)>& visit) const;

private:
    friend struct NodeAccess;
    using Handle = std::array<std::uintptr_t, 2>;

    Handle m_element{};
    std::string_view m_type;
};

class Node::Iterator {
public:
    Node operator*() const;
    Iterator& operator++();
    bool operator==(const Iterator&) const = default;

private:
    friend class Node;
    Handle m_position{};
};

/// Visits `root` and all below it, parents first, without recursion. `visit` says whether to go below a node.
void walk(Node root, const std::function<bool(Node)>& visit);

} // namespace countersign::sql
