#include "ui/freeze/FreezeWording.h"

#include "report/Visible.h"
#include "ui/style/Wording.h"

namespace countersign::ui {

QString partyOf(const model::StandingFreeze& freeze)
{
    return freeze.agent.empty() ? QString("All agents") : "Agent " + visibleText(freeze.agent);
}

QString originOf(const model::StandingFreeze& freeze)
{
    constexpr std::size_t longestReason = 200;
    return dotted({"Frozen by " + visibleText(freeze.approver), localTime(freeze.since),
                   toQt(report::visibleExcerpt(freeze.reason, longestReason))});
}

} // namespace countersign::ui
