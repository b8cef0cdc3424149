#pragma once

#include "session/Drafter.h"

namespace countersign::session {

/// What the gate's own functions do.
class Answers {
public:
    Answers(Link& link, Examiner& examiner, Drafter& drafter);

    /// The JSON value for the call that this step executes. Throws errors::Abort.
    Task<std::string> answer(const Batch& batch, const Step& step);

private:
    /// The request that this text would make, reviewed, with nothing held or run.
    Task<std::string> check(std::string sql);

    Link& m_link;
    Examiner& m_examiner;
    Drafter& m_drafter;
};

} // namespace countersign::session
