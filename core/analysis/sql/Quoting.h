#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace countersign::sql {

/// Quoted only where SQL needs it.
std::string quoteIdentifier(std::string_view name);

/// `schema.name`, or the name alone when the schema is empty.
std::string quoteQualified(std::string_view schema, std::string_view name);

/// Means the same whatever standard_conforming_strings is.
std::string quoteLiteral(std::string_view value);

/// A value of type text[], to be bound to a parameter.
std::string textArray(const std::vector<std::string>& items);

} // namespace countersign::sql
