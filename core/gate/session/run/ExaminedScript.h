#pragma once

#include "session/Examiner.h"
#include "session/run/RunScript.h"

namespace countersign::session {

struct ExaminedScript {
    std::shared_ptr<Batch> batch;
    std::shared_ptr<Examination> examination;
};

/// The script as a unit of this session's, examined as if it were held. Throws errors::Abort.
Task<ExaminedScript> examineScript(Examiner& examiner, const RunScript& script);

} // namespace countersign::session
