#include "impact/Effects.h"

#include <fmt/format.h>

namespace countersign::impact {

namespace {

bool mayWrite(const Hook& hook, Prober& prober)
{
    return !hook.call || !prober.changesNothing(*hook.call);
}

} // namespace

std::string doubtAbout(const Relation& relation, Hook::Event event, const Examination& examination)
{
    for (const auto& hook : examination.relations.hooks(relation)) {
        if (hook.runsOn(event) && (hook.intercepts || mayWrite(hook, examination.prober))) {
            return fmt::format("{} on {} may alter the outcome", hook.name, relation.name);
        }
    }
    const auto& history = examination.history;
    if (history.reshapes(relation) || (event != Hook::Event::Insert && history.changesRowsOf(relation))) {
        return fmt::format("an earlier statement may change {} first", relation.name);
    }
    return {};
}

void checkHooks(const Relation& relation, Hook::Event event, const Examination& examination, Effects& effects)
{
    bool hasHooks = false;
    for (const auto& hook : examination.relations.hooks(relation)) {
        hasHooks = hasHooks || hook.runsOn(event);
        if (hook.runsOn(event) && mayWrite(hook, examination.prober)) {
            effects.leaveOpen(fmt::format("sets off {} on {}, which may change other rows", hook.name, relation.name));
        }
    }
    if (examination.history.reshapes(relation) || (hasHooks && examination.history.changesAnySchema())) {
        effects.leaveOpen(fmt::format("may meet other keys and triggers than {} has now", relation.name));
    }
}

} // namespace countersign::impact
