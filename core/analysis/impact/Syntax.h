#pragma once

#include "classify/Classification.h"
#include "sql/Parser.h"

#include <set>

namespace countersign::impact {

/// The statement that really runs: the one inside EXPLAIN ANALYZE or COPY (…) TO, or the one behind EXECUTE, with the
/// arguments in place of its parameters. `typeName` spells a type.
std::optional<sql::Script> unwrap(const std::string& text, const classify::Source* prepared,
                                  const std::function<std::string(postgres::Oid)>& typeName);

/// Whether an EXECUTE in the text gives an argument that the server would first convert to a type that is not known.
bool hasUntypedArguments(const std::string& text, const classify::Source& prepared);

/// The name in a RangeVar, quoted, and qualified as it was written.
std::string relationName(sql::Node rangeVar);
/// The same for a list of name parts.
std::string dottedName(sql::Node parts);

/// Whether it uses now(), CURRENT_DATE or the like other than to compare a column with it.
bool branchesOnClock(sql::Node tree);

/// What a piece of SQL names itself, as opposed to what views and functions lead to.
struct Mentions {
    struct Call {
        std::string name;
        /// The call with NULL for each argument, as a query to be classified.
        std::string query;

        auto operator<=>(const Call&) const = default;
    };

    explicit Mentions(sql::Node tree);

    std::set<std::string> relations;
    std::set<Call> calls;
};

} // namespace countersign::impact
