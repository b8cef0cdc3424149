#pragma once

#include "sql/Scanner.h"
#include "twin/Twin.h"

namespace countersign::twin {

/// pg_dump's script of the target's schema, without the tables among `leftOut`. Throws std::runtime_error.
std::string dumpSchema(const Options& options, const std::filesystem::path& programs,
                       const std::vector<Missing>& leftOut, const std::stop_token& stop);

/// Views into the script.
struct DumpStatement {
    std::string_view text;
    std::vector<sql::Token> tokens;
    /// The kind, schema and name from the comment above it. A crafted name can forge them, so they only label it.
    Missing label;
};

/// Leaves out psql's backslash commands.
std::vector<DumpStatement> splitDump(std::string_view script);

} // namespace countersign::twin
