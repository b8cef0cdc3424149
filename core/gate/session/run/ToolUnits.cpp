#include "session/run/ToolUnits.h"

#include "session/Errors.h"
#include "session/run/ExaminedScript.h"
#include "session/run/MigrationRun.h"
#include "session/run/RunErrors.h"

#include <utility>

namespace countersign::session {

ToolUnits::ToolUnits(Link& link, Examiner& examiner, Drafter& drafter)
    : m_link(link)
    , m_examiner(examiner)
    , m_drafter(drafter)
{
}

Task<std::shared_ptr<Warrant>> ToolUnits::warrantFor(std::shared_ptr<Batch> batch,
                                                     std::shared_ptr<Examination> examination)
{
    const auto& terms = m_link.host().terms();
    const auto run = terms.runPass.run;
    if (!run) {
        co_return nullptr;
    }
    const auto drafted = co_await m_drafter.draft(batch, examination);
    const auto& subject = *drafted->subject;
    auto unit = describeUnit(*batch, *examination, subject, run->homeSchema());
    const auto& connection = m_link.pipeline().ownName();
    if (terms.runPass.isRehearsal) {
        if (!run->transcript()) {
            throw errors::Abort{errors::rehearsalOver()};
        }
        co_return run->transcript()->record(std::move(unit), subject.request.runsAlone, connection, terms.limits);
    }

    const auto approved = run->approved();
    const bool isFirst = !approved->hasStarted();
    auto warrant = approved->admit(unit, connection);
    if (!warrant) {
        run->noteStray();
    } else if (isFirst) {
        m_unchecked = approved;
    }
    co_return warrant;
}

Task<> ToolUnits::checkStillStands()
{
    const auto run = std::exchange(m_unchecked, nullptr);
    if (!run) {
        co_return;
    }
    const auto& approved = run->request();
    const auto examined = co_await examineScript(m_examiner, run->script());
    const auto rulesDigest = co_await m_drafter.rulesDigest();
    const bool hasSameSchema = hasSchemaOf(*examined.examination, approved);
    if (hasSameSchema && rulesDigest == approved.evidence.access.rulesSha256) {
        co_return;
    }
    const auto fresh = co_await m_drafter.draftAndReview(examined.batch, examined.examination);
    checkSecondReview(approved, fresh, hasSameSchema);
}

} // namespace countersign::session
