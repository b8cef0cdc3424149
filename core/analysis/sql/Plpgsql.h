#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace countersign::sql {

/// All that a PL/pgSQL body could run, whichever way its branches go.
struct PlpgsqlBody {
    /// Its SQL statements without their INTO, and each of its expressions as a SELECT. A variable's type appears as
    /// a cast to it, and %TYPE or %ROWTYPE is listed in `borrowedTypes`.
    std::vector<std::string> statements;
    /// The parts of each name before a %TYPE (less the column) or a %ROWTYPE.
    std::vector<std::vector<std::string>> borrowedTypes;
    bool runsDynamicSql = false;
    /// It fetches from a cursor that it is not certain to have opened itself.
    bool usesForeignCursor = false;
};

/// Gives nothing for a body that it cannot follow. It needs no catalog, and leaves the SQL itself to the parser.
std::optional<PlpgsqlBody> parsePlpgsql(std::string_view body);

} // namespace countersign::sql
