#pragma once

#include "postgres/ScratchServer.h"
#include "twin/Blueprint.h"
#include "twin/Home.h"

#include <atomic>
#include <mutex>

namespace countersign::twin {

/// Is a member of each of the target's roles. Logins get their rights from it.
inline constexpr std::string_view everyoneRole = "countersign_twin_everyone";
/// Starts the name of the role through which a stand-in for a superuser has the other roles' privileges.
inline constexpr std::string_view reachRolePrefix = "countersign_twin_reach_";
/// May grant the owners of the tables that the platform opens to other roles. No role is a member of it.
inline constexpr std::string_view lenderRole = "countersign_twin_lender";

/// A name, with ownRolePrefix, that nothing has yet.
std::string freshName();

struct Login {
    std::string name;
    std::string password;
};

/// The twin's server and its roles. Any thread may use it. Calls throw what a Connection throws.
class Cluster {
public:
    Cluster(const std::filesystem::path& stateDir, const std::filesystem::path& programs, const std::stop_token& stop);

    /// Both run as the superuser, in a database that no rehearsal reaches.
    postgres::Result query(std::string_view sql, const std::vector<postgres::Value>& parameters = {});
    void execute(std::string_view script);

    /// Fires none of the target's event triggers. Never for a database in which an agent's SQL has run.
    [[nodiscard]] postgres::Connection connectAsSuperuser(const std::string& database = "postgres") const;
    [[nodiscard]] std::string url(const Login& login, const std::string& database) const;
    [[nodiscard]] postgres::Connection connect(const Login& login, const std::string& database) const;

    /// Replaces all databases and roles by the blueprint's roles.
    void reset(const Blueprint& blueprint);
    /// A confined role, which lasts until restoreRoles().
    Login createLogin();
    /// Back to how reset() left them.
    void restoreRoles();
    void dropDatabase(const std::string& name);

    /// Says that its state is in doubt, so that it must be replaced.
    void spoil() { m_isSpoiled = true; }
    [[nodiscard]] bool isSpoiled() const { return m_isSpoiled; }
    /// Asks the server, too.
    [[nodiscard]] bool isSound();
    /// Ends every connection at once.
    void shutDown();

    [[nodiscard]] const std::filesystem::path& programs() const { return m_programs; }
    [[nodiscard]] std::filesystem::path dataFolder() const { return m_server.dataFolder(); }

private:
    void createRoles(const Blueprint& blueprint);
    void standInForSuperuser(const std::string& superuser, const Blueprint& blueprint);

    std::filesystem::path m_programs;
    Home m_home;
    postgres::ScratchServer m_server;
    std::once_flag m_shutDown;
    std::mutex m_mutex;
    postgres::Connection m_superuser;
    std::atomic<bool> m_isSpoiled = false;
};

} // namespace countersign::twin
