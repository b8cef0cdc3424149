#pragma once

#include "postgres/Connection.h"
#include "twin/Missing.h"

#include <chrono>
#include <map>

namespace countersign::twin {

/// Starts the name of each role that exists only on the twin. Leave these, and memberships in or of them, out of
/// diffs. One of them owns what is built in and the members of extensions.
inline constexpr std::string_view ownRolePrefix = "countersign_twin_";

struct CloneRequest {
    /// The clone's schema is at least as new as this catalog::fingerprint. Empty for the target's schema as of now.
    std::string fingerprint;
    /// Empty for the role that the gate logs in as.
    std::string role;
    /// Unquoted. Empty for PostgreSQL's default.
    std::vector<std::string> searchPath;
    /// Those that the twin does not know or allow are passed over.
    std::map<std::string, std::string> settings;
    /// How long to wait for the twin to be built, and to be free.
    std::chrono::milliseconds patience = std::chrono::seconds(60);
    /// Counts from when the clone is handed out. At its end, the clone's backends are terminated.
    std::chrono::milliseconds lifetime = std::chrono::seconds(30);
};

struct Parameter {
    postgres::Value value;
    /// As the target numbers it. With 0, the server infers it.
    postgres::Oid type = 0;
};

struct Outcome {
    enum class Kind {
        Applied,
        /// It would fail on the target too.
        Failed,
        /// The twin cannot tell, and the message says why. The statement may or may not have changed the clone.
        Unknown,
    };

    Kind kind = Kind::Applied;
    /// Empty unless the server refused the statement.
    std::string sqlState;
    std::string message;

    [[nodiscard]] bool isApplied() const { return kind == Kind::Applied; }
};

struct Lock {
    /// As the clone numbers it.
    postgres::Oid relation = 0;
    /// As in pg_locks: AccessExclusiveLock and so on.
    std::string mode;
    bool isGranted = true;

    auto operator<=>(const Lock&) const = default;
};

/// By role, what it has on the target and not on the twin: SUPERUSER, CREATEROLE, CREATEDB, REPLICATION, and the
/// pg_* roles that it is a direct member of. A SUPERUSER stands in with BYPASSRLS and the other roles' privileges.
using WithheldPowers = std::map<std::string, std::set<std::string>>;

/// A database with the target's schema and no rows, dropped at the end of this object's life.
/// It belongs to the thread that asked for it.
class Clone {
public:
    class Parts;

    explicit Clone(std::unique_ptr<Parts> parts);
    Clone(Clone&& other) noexcept;
    Clone& operator=(Clone&& other) noexcept;
    ~Clone();

    /// For the gate's own SQL; an agent's goes through apply(). It acts as the request's role, outside a transaction
    /// until one is begun. SET ROLE reaches each of the target's roles, and RESET ROLE comes back. SET ROLE NONE gives
    /// every owner's privileges, BYPASSRLS, and leave to set session_replication_role.
    /// Throws ConnectionError once the clone has been cut off.
    [[nodiscard]] postgres::Backend& backend();
    /// A further connection like backend()'s. Throws ConnectionError.
    [[nodiscard]] postgres::Connection connect() const;
    /// Its login, for a connection that the caller makes and hands to limitMemoryOf(). The deadline and the disk cap
    /// end that too. The URL holds a password.
    [[nodiscard]] std::string url();

    /// Runs one statement on backend(), in its transaction if one is open, which an error aborts. Throws nothing.
    /// The gate itself applies role statements and extensions that need a superuser, and no ROLLBACK undoes those.
    /// Changed roles show in all the clones that this thread holds, until the last of them is gone.
    Outcome apply(std::string_view sql, const std::vector<Parameter>& parameters = {});

    /// The locks on relations that backend() holds or waits for. Any thread may call this, also during apply().
    /// Throws ConnectionError.
    [[nodiscard]] std::vector<Lock> locks() const;

    [[nodiscard]] const std::vector<Missing>& missing() const;
    /// Follows the role statements that have been applied.
    [[nodiscard]] const WithheldPowers& withheldPowers() const;
    /// Why its backends were terminated, if they were: the deadline, the disk cap or a stop.
    [[nodiscard]] std::optional<std::string> cutOffReason() const;

private:
    std::unique_ptr<Parts> m_parts;
};

/// For a backend of a clone's.
void limitMemoryOf(int processId);

/// Makes a session's settings on such a backend. Passes over its role, its timeouts, what concerns only its client,
/// and what the twin does not know or allow.
void adoptSettings(postgres::Backend& backend, const std::map<std::string, std::string>& settings);

} // namespace countersign::twin
