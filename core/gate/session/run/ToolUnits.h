#pragma once

#include "session/Drafter.h"

namespace countersign::session {

class ApprovedRun;

/// Serves the units that would be held, for a client that came by one of a run's two URLs.
class ToolUnits {
public:
    ToolUnits(Link& link, Examiner& examiner, Drafter& drafter);

    /// Null for a unit that is to be treated as usual. Throws errors::Abort.
    Task<std::shared_ptr<Warrant>> warrantFor(std::shared_ptr<Batch> batch, std::shared_ptr<Examination> examination);
    /// The last check of the unit that has just been given its warrant. Before the first on the target, the whole
    /// script is reviewed again if the schema or the rules have moved.
    Task<> checkStillStands();

private:
    Link& m_link;
    Examiner& m_examiner;
    Drafter& m_drafter;
    /// Set from the admission of a run's first unit to its check.
    std::shared_ptr<ApprovedRun> m_unchecked;
};

} // namespace countersign::session
