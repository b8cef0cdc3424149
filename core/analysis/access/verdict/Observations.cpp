#include "access/verdict/Case.h"
#include "profile/SignIn.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::access {
namespace {

/// The most alarming first.
enum class Extent { Every, Some, Own, Nothing };

struct Observation {
    Extent extent = Extent::Nothing;
    bool isOfPeople = false;
    std::string sentence;

    auto operator<=>(const Observation&) const = default;
};

Extent extentOf(const Tally& tally)
{
    const auto ability = tally.ability();
    if (ability.reach == model::Reach::All) {
        return Extent::Every;
    }
    if (ability.reach != model::Reach::Some) {
        return Extent::Nothing;
    }
    return ability.detail.starts_with(ownRows) ? Extent::Own : Extent::Some;
}

std::string verbsInWords(std::vector<std::string_view> verbs)
{
    const auto last = verbs.back();
    verbs.pop_back();
    return verbs.empty() ? std::string(last) : fmt::format("{} and {}", fmt::join(verbs, ", "), last);
}

/// A persona that proves nothing about itself, under the role that an API gives to strangers.
bool isAnyone(const Persona& persona)
{
    return !persona.identity && persona.settings.empty() &&
           persona.role.find(profile::signIn().visitorRole) != std::string::npos;
}

std::optional<Observation> observe(const Name& name, const RelationSurvey& relation, const Persona& persona)
{
    auto widest = Extent::Nothing;
    for (const auto operation : rowOperations) {
        widest = std::min(widest, extentOf(relation.tallies.at({persona.name, operation})));
    }
    if (widest == Extent::Nothing) {
        return std::nullopt;
    }
    std::vector<std::string_view> verbs;
    for (const auto operation : rowOperations) {
        if (extentOf(relation.tallies.at({persona.name, operation})) == widest) {
            verbs.push_back(verbOf(operation));
        }
    }
    // Reading and deleting say the worst of it.
    if (widest == Extent::Every && verbs.front() == "read" && verbs.back() == "delete") {
        verbs = {verbs.front(), verbs.back()};
    }
    const auto who = isAnyone(persona) ? "Anyone" : (widest == Extent::Every ? "Any " : "Each ") + persona.name;
    std::string deed =
        fmt::format("can {} {} of", verbsInWords(verbs), widest == Extent::Every ? "every row" : "some rows");
    if (widest == Extent::Own) {
        deed = "reaches only their own rows of";
    } else if (verbs == std::vector<std::string_view>{"insert"}) {
        deed = widest == Extent::Every ? "can insert any row into" : "can insert some rows into";
    }
    return Observation{widest, !isAnyone(persona), fmt::format("{} {} {}", who, deed, name.text())};
}

} // namespace

void describeUnruled(const Case& facts, Opinion& opinion)
{
    std::set<Observation> observations;
    for (const auto& [name, relation] : facts.after.survey.relations) {
        std::set<Observation> seen;
        for (const auto& persona : facts.rules().personas) {
            if (auto observation = opinion.unruled.contains(name) ? observe(name, relation, persona) : std::nullopt) {
                seen.insert(std::move(*observation));
            }
        }
        // Once anyone reaches every row, the other personas add nothing.
        const bool isOpenToAll = !seen.empty() && seen.begin()->extent == Extent::Every && !seen.begin()->isOfPeople &&
                                 seen.begin()->sentence.find(" delete ") != std::string::npos;
        observations.insert(seen.begin(), isOpenToAll ? std::next(seen.begin()) : seen.end());
    }
    for (const auto& observation : observations) {
        opinion.access.observations.push_back(observation.sentence);
    }
}

} // namespace countersign::access
