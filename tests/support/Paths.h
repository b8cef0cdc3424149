#pragma once

#include <filesystem>
#include <string>

namespace countersign::test {

/// A path below the root of the source tree, such as "tests/corpus/statements.toml".
std::filesystem::path sourcePath(const std::filesystem::path& relative);

/// "countersign", "countersign-gate" or "countersign-console", as built beside this test.
std::filesystem::path builtProgram(const std::string& name);

/// "psql", "pgbench" and so on, of the same version as the test server.
std::filesystem::path postgresProgram(const std::string& name);

} // namespace countersign::test
