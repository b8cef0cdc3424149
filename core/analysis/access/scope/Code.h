#pragma once

#include <set>
#include <string>

namespace countersign::access {

/// What a piece of SQL or PL/pgSQL mentions, as far as its tokens tell. It errs towards too much.
struct Code {
    /// Identifiers and keywords, unquoted.
    std::set<std::string> words;
    /// Functions and operators, without their schemas.
    std::set<std::string> calls;
    /// Its literals, without messages, the names of settings and claims, and what is empty.
    std::set<std::string> constants;
    /// Those of the constants that something is compared with.
    std::set<std::string> compared;
    /// What it passes to current_setting. An empty name stands for one that is computed.
    std::set<std::string> settings;
    /// The keys that it looks up in a token's claims.
    std::set<std::string> claims;
    /// The bare names of the relations that it writes.
    std::set<std::string> written;
    /// It builds statements as it runs, so it may mention anything.
    bool isDynamic = false;
};

Code readCode(std::string_view text);

} // namespace countersign::access
