#pragma once

#include "session/Drafter.h"
#include "session/run/RunScript.h"

namespace countersign::session {

/// The gate's functions behind `countersign run`. A connection has at most one run, which ends with it.
class RunCalls {
public:
    RunCalls(Link& link, Transaction& transaction, Examiner& examiner, Drafter& drafter);
    RunCalls(const RunCalls&) = delete;
    RunCalls& operator=(const RunCalls&) = delete;
    ~RunCalls();

    [[nodiscard]] static bool knows(std::string_view function, std::size_t arguments);
    /// Each gives the run's status as JSON. Throws errors::Abort.
    Task<std::string> answer(std::string function, std::vector<std::string> arguments);

private:
    Task<> begin(std::string command);
    Task<> propose(std::string reason);
    Task<Surroundings> askSurroundings();
    Task<> ask(RunScript script, std::string reason);
    void open(const SubjectPointer& subject, RunScript script);
    void end(std::string why);

    Link& m_link;
    Host& m_host;
    Transaction& m_transaction;
    Examiner& m_examiner;
    Drafter& m_drafter;
    std::shared_ptr<MigrationRun> m_run;
    /// The queue knows of this session as the request's client.
    bool m_isWaiting = false;
};

} // namespace countersign::session
