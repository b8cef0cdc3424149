#pragma once

#include "postgres/Backend.h"

namespace countersign::access::rows {

/// What an expression, as the server prints it, says about the values that it cares for.
struct Literals {
    /// Strings and numbers, and the elements of arrays.
    std::vector<std::string> values;
    /// Regular expressions. Those of LIKE and SIMILAR TO are translated.
    std::vector<std::string> patterns;

    void addFrom(std::string_view expression);
};

/// An array's text form.
std::string arrayOf(const std::vector<postgres::Value>& elements);
/// The reverse, for one dimension. Empty for any other text.
std::vector<std::string> elementsOf(std::string_view array);

/// `'value'::type`
std::string typedLiteral(const postgres::Value& value, std::string_view type);
/// Quoted, with commas.
std::string columnList(const std::vector<std::string>& columns);

} // namespace countersign::access::rows
