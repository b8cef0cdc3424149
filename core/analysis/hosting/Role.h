#pragma once

#include "postgres/Backend.h"

#include <map>

/// How strong a target's login is, and how well the server guards it.
namespace countersign::hosting {

/// The attributes and built-in roles that reach beyond the role's own objects, each with the role that holds it: the
/// login itself, or one that it can become. A superuser has only `SUPERUSER`, which says it all.
std::map<std::string, std::string> powersOfLogin(postgres::Backend& backend);

bool hasSupabaseRoles(postgres::Backend& backend);

/// Whether the server lets the URL's role in with no password or certificate. It sends no password, so no login fails.
/// No value if that cannot be told.
std::optional<bool> admitsAnyone(std::string_view url, std::string_view applicationName);

} // namespace countersign::hosting
