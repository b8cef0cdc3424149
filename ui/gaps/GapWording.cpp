#include "ui/gaps/GapWording.h"

#include "report/AccessWording.h"
#include "ui/style/Wording.h"

namespace countersign::ui {

QString titleOf(const model::Gap& open)
{
    if (open.kind == model::GapKind::Question) {
        return "Question from " + visibleMessage(open.agent);
    }
    const bool isBare = open.finding.kind == model::FindingKind::Gap && !open.finding.relation;
    return isBare ? "Gap on " + visibleMessage(open.target) : toQt(report::findingTitle(open.finding)).left(200);
}

} // namespace countersign::ui
