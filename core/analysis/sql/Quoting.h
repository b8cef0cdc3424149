#pragma once

#include <string>
#include <string_view>

namespace countersign::sql {

/// Quoted only where SQL needs it.
std::string quoteIdentifier(std::string_view name);

/// `schema.name`, or the name alone when the schema is empty.
std::string quoteQualified(std::string_view schema, std::string_view name);

/// Means the same whatever standard_conforming_strings is.
std::string quoteLiteral(std::string_view value);

} // namespace countersign::sql
