#pragma once

#include "doctor/Report.h"
#include "doctor/credentials/Settings.h"

#include <optional>

namespace countersign::doctor {

/// A way into Supabase projects other than a login to PostgreSQL. The secret itself is not kept.
struct SupabaseAccess {
    enum class Kind { AccessToken, ServiceKey, JwtSecret, DatabasePassword, McpServer };

    Kind kind = Kind::AccessToken;
    /// The refs that it may belong to, with an empty one for a local or self-hosted stack. None if nothing says.
    std::set<std::string> projects;
    /// 0 outside a file.
    std::size_t line = 0;
};

std::vector<SupabaseAccess> supabaseAccessIn(std::string_view text, const Contents& contents);

/// What the Supabase CLI keeps in the keychain. It reads the entries' names alone, which needs no unlocking. No value
/// if there is a keychain that could not be asked.
std::optional<std::vector<SupabaseAccess>> supabaseAccessInKeychain(const Surroundings& surroundings);

} // namespace countersign::doctor
