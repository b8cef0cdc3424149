#pragma once

#include <filesystem>
#include <optional>

namespace countersign::postgres {

/// The folder that holds initdb, postgres, pg_dump and psql: the one in COUNTERSIGN_POSTGRES_BIN if that is set,
/// else the newest of Debian's /usr/lib/postgresql/N/bin, else that of the initdb on PATH.
/// Given a major version, Debian's folder for it is preferred. Throws std::runtime_error, saying what to install.
std::filesystem::path programFolder(std::optional<int> majorVersion = std::nullopt);

/// That of the server in the folder. No value if it holds none.
std::optional<int> majorVersionIn(const std::filesystem::path& folder);

} // namespace countersign::postgres
