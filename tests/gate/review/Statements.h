#pragma once

#include "postgres/Backend.h"

namespace countersign::test {

/// How much its review must foresee of a statement.
enum class Foresight {
    AllRows,
    /// Code, a trigger, a cast or an earlier statement decides. Whatever is counted must still be right.
    SomeRows,
    /// A trigger writes, so the review must also admit that it does not know all the locks.
    SomeRowsAndSomeLocks
};

struct ReviewedStatement {
    const char* name;
    Foresight foresight;
    std::string sql;
    std::vector<postgres::Value> values;
    /// It cannot run in a transaction block.
    bool runsAlone = false;
};

/// What the statements need beyond the corpus's database.
extern const std::string_view reviewedSchema;

/// Each runs on what those before it have left.
std::vector<ReviewedStatement> reviewedStatements();

} // namespace countersign::test
