#pragma once

#include "twin/Restore.h"

#include <future>

namespace countersign::twin {

/// The database that clones are copied from, with one copy always made ahead. One thread at a time may use it.
class Template {
public:
    /// Replaces all that the cluster holds. The cluster must outlive it.
    Template(Cluster& cluster, Blueprint blueprint, const std::stop_token& stop);

    /// The name of a fresh copy, with the owner and the grants of the target's database.
    std::string takeCopy();

    [[nodiscard]] Cluster& cluster() const { return m_cluster; }
    /// Without its dump.
    [[nodiscard]] const Blueprint& blueprint() const { return m_blueprint; }
    [[nodiscard]] const Restored& restored() const { return m_restored; }

private:
    void createDatabase();
    void startCopy();

    Cluster& m_cluster;
    Blueprint m_blueprint;
    std::string m_database = freshName();
    Restored m_restored;
    std::future<std::string> m_spare;
};

} // namespace countersign::twin
