#include "session/run/ExaminedScript.h"

#include "session/Errors.h"

namespace countersign::session {

Task<ExaminedScript> examineScript(Examiner& examiner, const RunScript& script)
{
    ExaminedScript examined{std::make_shared<Batch>(script.asPipeline(), Encoding("UTF8"))};
    examined.examination = co_await examiner.examine(examined.batch, Examiner::Depth::AsIfHeld);
    if (const auto& objection = examined.examination->plan.objection) {
        throw errors::Abort{*objection};
    }
    co_return examined;
}

} // namespace countersign::session
