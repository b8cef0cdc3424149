#pragma once

#include "session/Desk.h"
#include "session/Drafter.h"
#include "session/run/RunCalls.h"

namespace countersign::session {

/// What the gate's own functions do; see docs/gate-functions.md.
class Answers {
public:
    Answers(Link& link, Transaction& transaction, Examiner& examiner, Drafter& drafter);

    /// The JSON value for the call that this step executes. Throws errors::Abort.
    Task<std::string> answer(const Batch& batch, const Step& step);

private:
    /// As many as the function's line in `answer` says.
    using Arguments = std::vector<std::string>;

    Task<std::string> check(Arguments arguments);
    Task<std::string> submit(Arguments arguments);
    Task<std::string> request(Arguments arguments);
    Task<std::string> withdraw(Arguments arguments);
    Task<std::string> rules(Arguments arguments);
    Task<std::string> advisors(Arguments arguments);
    Task<std::string> ask(Arguments arguments);
    Task<std::string> question(Arguments arguments);

    /// Runs no part of it, and throws if it could not run.
    Task<std::shared_ptr<Examination>> examineText(std::shared_ptr<Batch> batch);
    /// What the desk is given to respond with, and then its response.
    Desk::Respond expectReply();
    Task<std::string> reply();

    Link& m_link;
    Transaction& m_transaction;
    Examiner& m_examiner;
    Drafter& m_drafter;
    Awaited<Desk::Reply> m_reply;
    RunCalls m_runCalls;
};

} // namespace countersign::session
