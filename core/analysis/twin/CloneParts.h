#pragma once

#include "sql/Node.h"
#include "twin/Tokens.h"
#include "twin/Turn.h"
#include "twin/Watchdog.h"

namespace countersign::twin {

/// A copy of the template, dropped at the end of this object's life.
class Copy {
public:
    explicit Copy(Template& source);
    Copy(const Copy&) = delete;
    Copy& operator=(const Copy&) = delete;
    ~Copy();

    [[nodiscard]] const std::string& name() const { return m_name; }

private:
    Cluster& m_cluster;
    std::string m_name;
};

class Clone::Parts {
public:
    /// Throws what a Connection throws.
    Parts(std::shared_ptr<Turn> turn, CloneRequest request, Watchdog::Limits limits);

private:
    friend class Clone;

    [[nodiscard]] Cluster& cluster() const { return m_turn->source().cluster(); }
    [[nodiscard]] const Platform& platform() const { return m_turn->source().blueprint().platform; }
    [[nodiscard]] std::set<std::string> withheldFromRole() const;
    [[nodiscard]] Login createLogin() const;
    [[nodiscard]] postgres::Connection connect() const;
    Outcome apply(const std::string& sql);
    std::optional<std::string> takeAskedStandIn();
    std::optional<Outcome> applyOnBehalf(const std::string& sql, Tokens tokens);
    std::optional<Outcome> createExtension(sql::Node statement);

    std::shared_ptr<Turn> m_turn;
    CloneRequest m_request;
    Copy m_copy;
    Login m_login;
    Watchdog m_watchdog;
    postgres::Connection m_connection;
    int m_processId;
    /// An agent's SQL has run in it, so the superuser stays out.
    bool m_isChanged = false;
};

} // namespace countersign::twin
