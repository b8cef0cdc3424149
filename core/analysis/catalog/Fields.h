#pragma once

#include "catalog/NodeTree.h"

#include <charconv>

namespace countersign::catalog {

/// Takes the values of a row from left to right. NULL reads as empty, zero or false.
class Fields {
public:
    explicit Fields(postgres::Row& row)
        : m_row(row)
    {
    }

    std::string text() { return std::move(m_row.at(m_next++)).value_or(std::string()); }
    bool flag() { return text() == "t"; }
    Code code() { return readNodeTree(text()); }

    template <typename Letter = char>
    Letter letter()
    {
        return static_cast<Letter>(text()[0]);
    }

    Oid number()
    {
        const std::string digits = text();
        Oid value = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), value);
        return value;
    }

    /// Those of an array or a vector, less any zero.
    std::vector<Oid> numbers()
    {
        std::vector<Oid> values;
        Oid value = 0;
        for (const char c : text() + ' ') {
            if (c >= '0' && c <= '9') {
                value = value * 10 + static_cast<Oid>(c - '0');
            } else if (value != 0) {
                values.push_back(value);
                value = 0;
            }
        }
        return values;
    }

    RareCode optionalCode()
    {
        const std::string tree = text();
        return tree.empty() ? nullptr : std::make_shared<const Code>(readNodeTree(tree));
    }

private:
    postgres::Row& m_row;
    std::size_t m_next = 0;
};

} // namespace countersign::catalog
