#include "access/probe/Probe.h"

#include <algorithm>

namespace countersign::access {
namespace {

/// A view has no cursor to aim with, so its blind delete is judged by all that it removes.
void judgeSweep(Probe& probe, const Attempt& sweep, const Effect& effect, const std::set<Record>& allowed)
{
    for (const auto& row : effect.gone) {
        probe.reach(row);
        if (!allowed.contains(row)) {
            probe.leak({probe.deedOnRow(), &row, "", sweep, effect});
        }
    }
    if (effect.gotThrough() && effect.gone.empty() && allowed.empty()) {
        probe.leak({probe.deedOnRow(), nullptr, "", sweep, effect});
    }
}

} // namespace

void probeDeletes(Probe& probe)
{
    const auto allowed = probe.allowed(probe.rows);
    const auto findable = probe.findable({allowed.begin(), allowed.end()});
    const Attempt sweep{"DELETE FROM " + probe.specimen.name.sql(), {}};
    const auto swept = probe.write({sweep}).at(0);
    if (probe.specimen.isView()) {
        judgeSweep(probe, sweep, swept, allowed);
    }

    std::vector<const Record*> targets;
    std::vector<Attempt> attempts;
    for (const auto& row : probe.rows) {
        probe.miss(row);
        // What the rules let the actor find, it must be able to delete the usual way.
        if (findable.contains(row)) {
            attempts.push_back(probe.keyed(sweep.statement, row));
        } else if (allowed.contains(row) || (probe.isPrivileged() && swept.kind != Effect::Kind::Nothing)) {
            attempts.push_back(probe.blind(sweep.statement, row));
        } else {
            continue;
        }
        targets.push_back(&row);
    }

    const auto effects = probe.write(attempts);
    for (std::size_t index = 0; index < effects.size(); ++index) {
        const auto& row = *targets[index];
        const auto& effect = effects[index];
        const Showing showing{probe.deedOnRow(), &row, "", attempts[index], effect};
        const bool isBroken = allowed.contains(row) && probe.isBrokenByTrigger(effect, row);
        const bool isReached = !isBroken && (effect.gotThrough() || effect.kind == Effect::Kind::Invalid);
        if (isReached) {
            probe.reach(row);
        }
        if (allowed.contains(row)) {
            probe.noteGrantedWrite(effect);
            if (!isReached && std::ranges::find(swept.gone, row) == swept.gone.end()) {
                probe.lockout(showing);
            } else if (!isReached && findable.contains(row)) {
                probe.lockout({probe.deedOnRow() + " by its key", &row, "", attempts[index], effect});
            }
        } else if (isReached) {
            probe.leak(showing);
        }
    }
}

} // namespace countersign::access
