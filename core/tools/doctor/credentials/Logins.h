#pragma once

#include "doctor/credentials/Login.h"
#include "doctor/credentials/Settings.h"

/// The forms in which a password for PostgreSQL is written down.
namespace countersign::doctor {

/// URLs, connection strings, service files, and settings such as PGPASSWORD with those around them.
std::vector<Login> loginsIn(const Contents& contents);

/// `ALTER ROLE … PASSWORD` and its like, as histories keep them.
std::vector<Login> loginsInSql(std::string_view text);

/// In the format of `.pgpass`.
std::vector<Login> loginsInPasswordFile(std::string_view text);

} // namespace countersign::doctor
