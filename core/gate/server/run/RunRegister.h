#pragma once

#include "session/run/RunDesk.h"

namespace countersign::server {

struct ReadyClone;
struct Services;
struct Target;

/// Where one of a run's two database names leads.
struct RunRoute {
    std::string target;
    session::RunPass pass;
    /// Stands in for the target in a rehearsal, and has no twin. Otherwise null.
    std::shared_ptr<const Target> clone;
};

/// The migration tools' runs that are under way, and their clones.
class RunRegister final : public session::RunDesk {
public:
    explicit RunRegister(Services& services);

    void open(const std::shared_ptr<session::MigrationRun>& run, const session::Terms& terms,
              std::function<void(session::Trouble)> ready) override;
    [[nodiscard]] session::Trouble whyLapsed(const model::RequestId& id) override;
    void finish(const model::RequestId& id, model::Outcome outcome, os::Job recorded) override;

    /// Absent unless the name is one that a run of this agent's has at its present stage.
    [[nodiscard]] std::optional<RunRoute> route(const std::string& agent, const std::string& database) const;
    /// Ends the runs whose approval has lapsed. To be called a few times a second.
    void tick();
    /// Follows a reload, which ends the reuse of verdicts on the clones too.
    void reconfigure();

private:
    struct Entry {
        std::weak_ptr<session::MigrationRun> run;
        std::string agent;
        std::string target;
        std::shared_ptr<const Target> clone;
        /// Empty once it has been called.
        std::function<void(session::Trouble)> ready;
    };

    [[nodiscard]] session::Trouble whyNoRoom(const std::string& agent) const;
    void startClone(const std::shared_ptr<Entry>& entry, const std::stop_token& stop);
    void adoptClone(Entry& entry, const ReadyClone& clone);

    Services& m_services;
    std::vector<std::shared_ptr<Entry>> m_entries;
};

} // namespace countersign::server
