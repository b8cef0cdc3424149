#include "twin/RoleChanges.h"

#include "embedded/twin.h"
#include "sql/Quoting.h"
#include "twin/Diagnosis.h"

#include <fmt/format.h>

namespace countersign::twin {
namespace {

/// The statement asks for what the twin will not do.
class BeyondTheTwin : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// From this version on, CREATEROLE reaches only the roles that its holder administers.
constexpr int firstWithNarrowCreateRole = 16;

class RoleChange {
public:
    explicit RoleChange(const RoleScene& scene)
        : m_scene(scene)
        , m_actor(*scene.rehearsal.query("SELECT current_user").rows.at(0)[0])
        , m_withheld(scene.withheld)
    {
    }

    void create(sql::Node statement)
    {
        const auto role = checked(statement["role"].text());
        require(actorHas("CREATEROLE"), "create role");
        m_created = role;
        add("CREATE ROLE {} ROLE {}", sql::quoteIdentifier(role), everyoneRole);
        for (const auto& row :
             m_scene.cluster.query("SELECT rolname FROM pg_roles WHERE rolname ^@ $1", {std::string(reachRolePrefix)})
                 .rows) {
            add("GRANT {} TO {}", sql::quoteIdentifier(role), *row[0]);
        }
        if (m_scene.majorVersion >= firstWithNarrowCreateRole && !actorHas("SUPERUSER")) {
            grant(role, m_actor, "WITH ADMIN true, INHERIT false, SET false");
        }
        if (statement["stmt_type"].text() == "ROLESTMT_USER") {
            add("ALTER ROLE {} LOGIN", sql::quoteIdentifier(role));
        }
        for (const auto option : statement["options"]) {
            setOption(role, option);
        }
    }

    void alter(sql::Node statement)
    {
        const auto role = nameOf(statement["role"]);
        add("ALTER ROLE {}", sql::quoteIdentifier(role));
        for (const auto option : statement["options"]) {
            const auto name = option["defname"].text();
            if (name == "rolemembers") {
                throw BeyondTheTwin("ALTER GROUP is not rehearsed; GRANT and REVOKE are");
            }
            require((name == "password" && role == m_actor) || mayManage(role), "alter role");
            setOption(role, option);
        }
    }

    void rename(sql::Node statement)
    {
        const auto role = checked(statement["subname"].text());
        require(mayManage(role), "rename role");
        const auto newName = checked(statement["newname"].text());
        add("ALTER ROLE {} RENAME TO {}", sql::quoteIdentifier(role), sql::quoteIdentifier(newName));
        if (auto powers = m_withheld.extract(role)) {
            m_withheld[newName] = std::move(powers.mapped());
        }
    }

    /// The template still depends on the role, so it is only hidden.
    void drop(sql::Node statement)
    {
        for (const auto specification : statement["roles"]) {
            const auto role = nameOf(specification);
            if (statement["missing_ok"].flag() && !exists(role)) {
                continue;
            }
            require(mayManage(role), "drop role");
            if (role == m_actor) {
                throw postgres::QueryError("55006", "current user cannot be dropped");
            }
            if (!m_scene.rehearsal.query(embedded::twin::roleDependents, {role}).rows.empty()) {
                throw postgres::QueryError(
                    "2BP01", fmt::format("role \"{}\" cannot be dropped because some objects depend on it", role));
            }
            add("DELETE FROM pg_auth_members WHERE {}::regrole IN (roleid, member)",
                sql::quoteLiteral(sql::quoteIdentifier(role)));
            add("ALTER ROLE {} RENAME TO {}", sql::quoteIdentifier(role), freshName());
            m_withheld.erase(role);
        }
    }

    void grantOrRevoke(sql::Node statement)
    {
        for (const auto granted : statement["granted_roles"]) {
            const std::string role(granted["priv_name"].text());
            for (const auto grantee : statement["grantee_roles"]) {
                if (statement["is_grant"].flag()) {
                    grant(role, nameOf(grantee), grantOptions(statement));
                } else {
                    revoke(role, nameOf(grantee), revokedOption(statement));
                }
            }
        }
    }

    void commit()
    {
        m_scene.cluster.execute(m_script + "SELECT");
        m_scene.withheld = std::move(m_withheld);
        std::erase_if(m_scene.withheld, [](const auto& entry) { return entry.second.empty(); });
        // Within a transaction, a backend hears of changed roles only when it next misses its cache.
        m_scene.rehearsal.query("SELECT pg_catalog.to_regrole($1)", {freshName()});
    }

private:
    template <typename... Arguments>
    void add(fmt::format_string<Arguments...> statement, Arguments&&... arguments)
    {
        m_script += fmt::format(statement, std::forward<Arguments>(arguments)...) + ";\n";
    }

    static std::string checked(std::string_view role)
    {
        if (role.starts_with(ownRolePrefix) || role.starts_with("pg_")) {
            throw BeyondTheTwin(fmt::format("the twin does not let the role {} be changed", role));
        }
        return std::string(role);
    }

    [[nodiscard]] std::string nameOf(sql::Node specification) const
    {
        const auto type = specification["roletype"].text();
        if (type == "ROLESPEC_PUBLIC") {
            throw postgres::QueryError("42704", "role \"public\" does not exist");
        }
        return checked(type == "ROLESPEC_CSTRING" ? specification["rolename"].text() : m_actor);
    }

    static void require(bool isAllowed, std::string_view deed)
    {
        if (!isAllowed) {
            throw postgres::QueryError("42501", fmt::format("permission denied to {}", deed));
        }
    }

    [[nodiscard]] bool has(const std::string& role, const std::string& power) const
    {
        const auto powers = m_scene.withheld.find(role);
        return powers != m_scene.withheld.end() && powers->second.contains(power);
    }

    [[nodiscard]] bool actorHas(const std::string& power) const
    {
        return has(m_actor, "SUPERUSER") || has(m_actor, power);
    }

    [[nodiscard]] bool exists(const std::string& role) const
    {
        return !m_scene.cluster.query("SELECT FROM pg_roles WHERE rolname = $1", {role}).rows.empty();
    }

    [[nodiscard]] bool administers(const std::string& role) const
    {
        constexpr std::string_view question = "SELECT pg_has_role($1::name, $2::name, 'member with admin option')";
        return role == m_created || m_scene.cluster.query(question, {m_actor, role}).rows.at(0)[0] == "t";
    }

    [[nodiscard]] bool mayManage(const std::string& role) const
    {
        return actorHas("SUPERUSER") || (actorHas("CREATEROLE") && !has(role, "SUPERUSER") &&
                                         (m_scene.majorVersion < firstWithNarrowCreateRole || administers(role)));
    }

    void setOption(const std::string& role, sql::Node option)
    {
        static const std::map<std::string_view, std::string> powers = {{"superuser", "SUPERUSER"},
                                                                       {"createrole", "CREATEROLE"},
                                                                       {"createdb", "CREATEDB"},
                                                                       {"isreplication", "REPLICATION"}};
        static const std::map<std::string_view, std::string> attributes = {
            {"canlogin", "LOGIN"}, {"inherit", "INHERIT"}, {"bypassrls", "BYPASSRLS"}};
        const auto name = option["defname"].text();
        const auto value = option["arg"];
        const auto quoted = sql::quoteIdentifier(role);
        if (powers.contains(name)) {
            setPower(role, powers.at(name), value.flag());
        } else if (attributes.contains(name)) {
            add("ALTER ROLE {} {}{}", quoted, value.flag() ? "" : "NO", attributes.at(name));
        } else if (name == "connectionlimit") {
            // libpg_query 15 reads -1 as 0, and "no limit" is by far the likelier of the two.
            add("ALTER ROLE {} CONNECTION LIMIT {}", quoted, value.integer() == 0 ? -1 : value.integer());
        } else if (name == "validUntil") {
            add("ALTER ROLE {} VALID UNTIL {}", quoted, sql::quoteLiteral(value.text()));
        } else if (name == "addroleto") {
            for (const auto other : value) {
                grant(std::string(other["rolename"].text()), role, "");
            }
        } else if (name == "rolemembers" || name == "adminmembers") {
            for (const auto member : value) {
                grant(role, nameOf(member), name == "adminmembers" ? "WITH ADMIN OPTION" : "");
            }
        }
    }

    void setPower(const std::string& role, const std::string& power, bool isGiven)
    {
        if (isGiven) {
            require(power != "SUPERUSER" || actorHas(power), "make a superuser");
            m_withheld[role].insert(power);
        } else {
            m_withheld[role].erase(power);
        }
    }

    /// Who administers a pg_* role is not copied, so that is not checked.
    void requireAuthorityOver(const std::string& role, const std::string& member)
    {
        if (!role.starts_with("pg_")) {
            require(mayManage(checked(role)) || administers(role), fmt::format("grant role \"{}\"", role));
        } else if (!exists(role)) {
            throw postgres::QueryError("42704", fmt::format("role \"{}\" does not exist", role));
        }
        add("ALTER ROLE {}", sql::quoteIdentifier(member));
    }

    void grant(const std::string& role, const std::string& member, const std::string& options)
    {
        requireAuthorityOver(role, checked(member));
        if (role.starts_with("pg_")) {
            m_withheld[member].insert(role);
        } else {
            add("GRANT {} TO {} {}", sql::quoteIdentifier(role), sql::quoteIdentifier(member), options);
        }
    }

    void revoke(const std::string& role, const std::string& member, const std::string& option)
    {
        requireAuthorityOver(role, member);
        if (!role.starts_with("pg_")) {
            add("REVOKE {} {} FROM {}", option, sql::quoteIdentifier(role), sql::quoteIdentifier(member));
        } else if (option.empty()) {
            m_withheld[member].erase(role);
        }
    }

    static std::string optionName(sql::Node option)
    {
        const auto name = option["defname"].text();
        if (name != "admin" && name != "inherit" && name != "set") {
            throw postgres::QueryError("42601", fmt::format("unrecognized role option \"{}\"", name));
        }
        return std::string(name);
    }

    static std::string grantOptions(sql::Node statement)
    {
        std::string options = statement["admin_opt"].flag() ? "WITH admin OPTION" : "";
        for (const auto option : statement["opt"]) {
            options += fmt::format("{} {} {}", options.empty() ? "WITH" : ",", optionName(option),
                                   option["arg"].flag() ? "OPTION" : "false");
        }
        return options;
    }

    static std::string revokedOption(sql::Node statement)
    {
        if (const auto option = statement["opt"].at(0)) {
            return optionName(option) + " OPTION FOR";
        }
        return statement["admin_opt"].flag() ? "admin OPTION FOR" : "";
    }

    const RoleScene& m_scene;
    std::string m_actor;
    WithheldPowers m_withheld;
    std::optional<std::string> m_created;
    std::string m_script;
};

} // namespace

std::optional<Outcome> applyRoleChange(sql::Node statement, const RoleScene& scene)
{
    static const std::map<std::string_view, void (RoleChange::*)(sql::Node)> writers = {
        {"CreateRoleStmt", &RoleChange::create},
        {"AlterRoleStmt", &RoleChange::alter},
        {"RenameStmt", &RoleChange::rename},
        {"DropRoleStmt", &RoleChange::drop},
        {"GrantRoleStmt", &RoleChange::grantOrRevoke}};
    if (statement.is("AlterRoleSetStmt")) {
        return cannotTell("the settings of roles are not copied to the twin");
    }
    if (!writers.contains(statement.type()) ||
        (statement.is("RenameStmt") && statement["renameType"].text() != "OBJECT_ROLE")) {
        return std::nullopt;
    }
    try {
        RoleChange change(scene);
        (change.*writers.at(statement.type()))(statement);
        change.commit();
        return Outcome();
    } catch (const BeyondTheTwin& refusal) {
        return cannotTell(refusal.what());
    } catch (const postgres::QueryError& error) {
        // A circle of memberships may run through a role of the twin's own, and a lock may be the rehearsal's.
        const bool isDoubtful = error.sqlState() == "0LP01" || error.sqlState() == "55P03";
        return Outcome{isDoubtful ? Outcome::Kind::Unknown : Outcome::Kind::Failed, error.sqlState(), error.what()};
    }
}

} // namespace countersign::twin
