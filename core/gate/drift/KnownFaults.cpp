#include "drift/KnownFaults.h"

#include "model/Names.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace countersign::drift {
namespace {

using model::FindingKind;
using model::Reach;

/// What stays the same from one check to the next, as a witness and its wording may not.
std::string identityOf(const model::Finding& finding)
{
    return fmt::format("{}\n{}\n{}\n{}", model::nameOf(finding.kind), finding.relation.value_or(finding.message),
                       finding.persona.value_or(""), finding.operation ? model::nameOf(*finding.operation) : "");
}

bool isFault(const model::Finding& finding)
{
    return finding.kind == FindingKind::Leak || finding.kind == FindingKind::Lockout;
}

model::Ability abilityBehind(const model::Finding& finding, const model::Access& access)
{
    const auto cell = std::ranges::find_if(access.matrix, [&](const model::MatrixCell& other) {
        return finding.relation == other.relation && finding.persona == other.persona &&
               finding.operation == other.operation;
    });
    return cell != access.matrix.end() ? cell->after : model::Ability();
}

bool isAtItsWorst(const model::Finding& fault, const model::Ability& ability)
{
    return fault.kind == FindingKind::Leak ? ability == model::Ability{Reach::All, ""}
                                           : ability.reach == Reach::None || ability.reach == Reach::Error;
}

bool hasWidened(const model::Finding& fault, const model::Ability& before, const model::Ability& after)
{
    const bool leaksEveryRow = fault.kind == FindingKind::Leak && after.reach == Reach::All;
    return (leaksEveryRow && before.reach != Reach::All) ||
           (isAtItsWorst(fault, after) && !isAtItsWorst(fault, before));
}

/// Whether `object` is the relation or a part of it, such as `notes_read on public.notes` or `public.notes.body`.
bool belongsTo(std::string object, std::string relation)
{
    std::erase(object, '"');
    std::erase(relation, '"');
    const auto padded = ' ' + object + ' ';
    return std::ranges::any_of(std::string_view(" .("), [&](char following) {
        return padded.find(' ' + relation + following) != std::string::npos;
    });
}

/// Even a leak of every generated row may have reached only some of the real ones.
bool mayHaveWidened(const model::Finding& fault, const model::Ability& after, const KnownFaults& known)
{
    const auto& before = known.abilities.at(identityOf(fault));
    const auto touchesIt = [&](const std::string& object) { return belongsTo(object, fault.relation.value_or("")); };
    const bool hasDrifted = !known.changedObjects.empty();
    return hasDrifted &&
           (known.hasOtherGrounds || before != after || std::ranges::any_of(known.changedObjects, touchesIt));
}

model::Finding doubtAbout(const model::Finding& fault)
{
    return {.kind = FindingKind::Gap,
            .message =
                fmt::format("It is not known whether a change around the gate widened a fault that {} had before: {}",
                            fault.relation.value_or("the target"), fault.message),
            .relation = fault.relation};
}

} // namespace

void KnownFaults::learn(const model::Access& access)
{
    for (const auto& finding : access.findings) {
        abilities[identityOf(finding)] = abilityBehind(finding, access);
    }
}

void KnownFaults::suspect(const model::SchemaChange& change)
{
    static const std::set<std::string> inert{"index", "comment", "statistics"};
    static const std::set<std::string> reliedOn{"function", "operator", "cast", "role", "view"};
    if (!inert.contains(change.kind)) {
        changedObjects.insert(change.name);
    }
    const bool isRedefined = change.action != model::SchemaAction::Create && reliedOn.contains(change.kind);
    hasOtherGrounds = hasOtherGrounds || isRedefined || change.kind == "membership" || change.kind == "role attribute";
}

model::Access KnownFaults::newsIn(model::Access found) const
{
    const bool wasTried = !found.matrix.empty();
    for (auto& finding : std::exchange(found.findings, {})) {
        if (finding.kind == FindingKind::Advice) {
            continue;
        }
        const auto known = abilities.find(identityOf(finding));
        const auto ability = abilityBehind(finding, found);
        const bool isPrior =
            wasTried && known != abilities.end() && !(isFault(finding) && hasWidened(finding, known->second, ability));
        if (isPrior && isFault(finding) && mayHaveWidened(finding, ability, *this)) {
            found.findings.push_back(doubtAbout(finding));
        }
        (isPrior ? found.priorFindings : found.findings).push_back(std::move(finding));
    }
    std::ranges::stable_sort(found.findings, {}, &model::Finding::kind);
    if (wasTried && std::ranges::none_of(found.findings, isFault)) {
        found.verdict = found.findings.empty() ? model::Verdict::Holds : model::Verdict::Unknown;
        found.summary = found.findings.empty() ? "nothing has newly broken" : "some of it could not be verified";
    }
    found.matrix.clear();
    return found;
}

model::Access KnownFaults::faultsNewIn(model::Access found) const
{
    std::erase_if(found.findings, [](const model::Finding& finding) { return !isFault(finding); });
    return newsIn(std::move(found));
}

} // namespace countersign::drift
