#pragma once

#include "Commands.h"

namespace countersign::cli {

/// `FILE`, for a command that takes a file of SQL.
void addSqlArgument(CLI::App* command, std::string& file);

/// Throws UsageError if it cannot be read, or is not SQL text.
std::string readSqlArgument(const std::string& file);

} // namespace countersign::cli
