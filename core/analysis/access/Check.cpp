#include "access/Check.h"

#include "access/advice/Advisors.h"
#include "access/draft/Draft.h"
#include "access/probe/Session.h"
#include "access/scope/Baseline.h"
#include "access/verdict/Case.h"
#include "access/verdict/Offers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <future>

namespace countersign::access {
namespace {

constexpr auto changeLifetime = std::chrono::minutes(2);
constexpr auto targetLifetime = std::chrono::minutes(20);

/// Something keeps the check from its work. The message is a sentence.
class Obstruction : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A clone, and a connection for its catalog on which nothing of the change can stand in for what is built in.
class Stage {
public:
    Stage(twin::Twin& twin, const twin::CloneRequest& request, const std::stop_token& stop)
        : m_twin(twin)
        , m_clone(cloneFrom(twin, request, stop))
    {
    }
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage()
    {
        m_catalog.reset();
        m_twin.retire(std::move(m_clone));
    }

    twin::Clone& clone() { return m_clone; }

    postgres::Backend& catalog()
    {
        if (!m_catalog) {
            m_catalog = connectAsOwner(m_clone);
            m_catalog->query("SET search_path = pg_catalog, pg_temp");
        }
        return *m_catalog;
    }

    /// Says why the clone was cut off, rather than that its connection is gone.
    template <typename Work>
    auto guarded(const Work& work)
    {
        try {
            return work();
        } catch (const postgres::ConnectionError& error) {
            throw postgres::ConnectionError(m_clone.cutOffReason().value_or(error.what()));
        }
    }

private:
    static twin::Clone cloneFrom(twin::Twin& twin, const twin::CloneRequest& request, const std::stop_token& stop)
    {
        auto result = twin.clone(request, stop);
        if (const auto* const unavailable = std::get_if<twin::Unavailable>(&result)) {
            throw Obstruction(unavailable->note);
        }
        return std::get<twin::Clone>(std::move(result));
    }

    twin::Twin& m_twin;
    twin::Clone m_clone;
    std::optional<postgres::Connection> m_catalog;
};

Rules rulesFor(const RulesFile& file, postgres::Backend& catalog)
{
    auto rules = file.rules;
    if (rules.personas.empty()) {
        rules.personas = detectPersonas(catalog);
    }
    return rules;
}

/// The twin has no superuser of the target's, but knows who they are.
const profile::Profile& profileOf(const twin::WithheldPowers& withheld)
{
    return profile::detect(
        [&](const std::string& role) { return withheld.contains(role) && withheld.at(role).contains("SUPERUSER"); });
}

std::set<std::string> rolesOfPersonas(const Rules& rules)
{
    std::set<std::string> roles;
    for (const auto& persona : rules.personas) {
        roles.insert(persona.role);
    }
    return roles;
}

std::set<std::string> rolesWithOtherPowers(const twin::WithheldPowers& before, const twin::WithheldPowers& after)
{
    std::vector<std::pair<std::string, std::set<std::string>>> differing;
    std::set_symmetric_difference(before.begin(), before.end(), after.begin(), after.end(),
                                  std::back_inserter(differing));
    std::set<std::string> roles;
    for (const auto& [role, powers] : differing) {
        roles.insert(role);
    }
    return roles;
}

/// A custom setting cannot be unset again, so the agent's must not be made on the personas' connections.
twin::CloneRequest withoutCustomSettings(twin::CloneRequest request)
{
    std::erase_if(request.settings, [](const auto& setting) { return setting.first.find('.') != std::string::npos; });
    request.lifetime = std::max<std::chrono::milliseconds>(request.lifetime, changeLifetime);
    return request;
}

void applyChange(const Change& change, twin::Clone& clone)
{
    for (const auto& [name, value] : change.before.settings) {
        try {
            if (name.find('.') != std::string::npos) {
                clone.backend().query("SELECT pg_catalog.set_config($1, $2, false)", {name, value});
            }
        } catch (const postgres::QueryError&) {
            continue;
        }
    }
    if (const auto why = change.apply(clone)) {
        throw Obstruction(*why);
    }
}

Opinion opinionOn(const Case& facts)
{
    Opinion opinion;
    describeEffort(facts, opinion);
    judgeRelations(facts, opinion);
    judgeRoutines(facts, opinion);
    raiseDoubts(facts, opinion);
    describeUnruled(facts, opinion);
    return opinion;
}

model::Access tryChange(const Change& change, const RulesFile& file, twin::Twin& twin, const std::stop_token& stop)
{
    const auto request = withoutCustomSettings(change.before);
    std::optional<Stage> changed(std::in_place, twin, request, stop);
    const auto missing = changed->clone().missing();
    const auto withheldBefore = changed->clone().withheldPowers();
    SchemaState before{Graph(changed->catalog()), {}};
    const auto adviceBefore = advise(changed->catalog(), rolesOfPersonas(rulesFor(file, changed->catalog())));
    applyChange(change, changed->clone());

    const auto withheldAfter = changed->clone().withheldPowers();
    SchemaState after{changed->guarded([&] { return Graph(changed->catalog()); }), {}};
    const auto& platform = profileOf(withheldBefore);
    auto rules = rulesFor(file, changed->catalog());
    addBaseline(rules, platform.baseline, after.graph);
    const auto scope =
        scopeOfChange(before.graph, after.graph, rules, rolesWithOtherPowers(withheldBefore, withheldAfter));
    auto advice = introducedAdvice(adviceBefore, advise(changed->catalog(), rolesOfPersonas(rules)));
    after.outlines = readOutlines(changed->catalog(), scope.inPlay);

    // What is all new has no past to survey.
    const bool hasPast = std::ranges::any_of(scope.inPlay, [&](const NodeKey& key) {
        return key.kind != NodeKey::Kind::Role && before.graph.find(key) != nullptr;
    });
    std::optional<Stage> unchanged;
    if (hasPast) {
        before.outlines = readOutlines(unchanged.emplace(twin, request, stop).catalog(), scope.inPlay);
    }
    const auto plan = planSurvey(rules, scope, before, after, platform.objectStore);
    const auto surveyOn = [&](std::optional<Stage>& stage, const SchemaState& state) {
        return stage ? stage->guarded([&] { return takeSurvey(stage->clone(), state, plan); }) : Survey();
    };

    // Roles belong to the whole server, which restores them only once both clones are gone.
    const bool altersRoles =
        std::ranges::any_of(scope.changed, [](const NodeKey& key) { return key.kind == NodeKey::Kind::Role; });
    auto past = std::async(altersRoles ? std::launch::deferred : std::launch::async,
                           [&] { return surveyOn(unchanged, before); });
    const auto surveyAfter = surveyOn(changed, after);
    const auto offersFor = [&](const std::set<Name>& unruled) {
        return offerRules(unruled, rules.personas, file, change.proposedRules, changed->catalog());
    };
    std::vector<model::RuleOffer> offers;
    if (altersRoles) {
        const CaseSide side{after, surveyAfter, withheldAfter};
        offers = offersFor(opinionOn({plan, side, side, missing, true}).unruled);
        unchanged.reset();
        changed.reset();
        unchanged.emplace(twin, request, stop);
    }
    const auto surveyBefore = past.get();

    auto opinion =
        opinionOn({plan, {before, surveyBefore, withheldBefore}, {after, surveyAfter, withheldAfter}, missing});
    std::erase_if(offers, [&](const model::RuleOffer& offer) {
        return std::ranges::count(opinion.unruled, offer.relation, &Name::text) == 0;
    });
    opinion.access.offers = altersRoles ? std::move(offers) : offersFor(opinion.unruled);
    std::ranges::move(advice, std::back_inserter(opinion.access.findings));
    return std::move(opinion.access);
}

model::Access tryTarget(const RulesFile& file, twin::Twin& twin, const std::stop_token& stop)
{
    Stage stage(twin, {.lifetime = targetLifetime}, stop);
    return stage.guarded([&] {
        SchemaState state{Graph(stage.catalog()), {}};
        const auto& platform = profileOf(stage.clone().withheldPowers());
        auto rules = rulesFor(file, stage.catalog());
        addBaseline(rules, platform.baseline, state.graph);
        auto scope = scopeOfAll(state.graph, rules);
        const auto plumbing = leaveOutPlumbing(scope, rules, platform.baseline);
        state.outlines = readOutlines(stage.catalog(), scope.inPlay);
        const auto plan = planSurvey(rules, scope, state, state, platform.objectStore);
        const auto survey = takeSurvey(stage.clone(), state, plan);
        const CaseSide side{state, survey, stage.clone().withheldPowers()};
        auto opinion = opinionOn({plan, side, side, stage.clone().missing(), true});
        opinion.access.offers = offerRules(opinion.unruled, rules.personas, file, "", stage.catalog());
        if (!plumbing.empty()) {
            opinion.access.tried.push_back(
                fmt::format("Left out what {} grants in every project and does not serve: {}.", platform.name,
                            fmt::join(plumbing, ", ")));
        }
        auto advice = advise(stage.catalog(), rolesOfPersonas(rules));
        leaveOutPlatformAdvice(advice, platform.baseline);
        std::ranges::move(advice, std::back_inserter(opinion.access.findings));
        return std::move(opinion.access);
    });
}

std::optional<std::string> shortcomingOf(const RulesFile& file)
{
    if (file.mistake) {
        return fmt::format("The access rules have a mistake: {}.", file.describe(*file.mistake));
    }
    if (!file.exists()) {
        return "This target has no access rules.";
    }
    if (file.rules.personas.empty()) {
        return "The access rules name no persona.";
    }
    return std::nullopt;
}

model::Access concluded(const RulesFile& file, const std::function<model::Access()>& work)
{
    model::Access access;
    try {
        access = work();
    } catch (const Obstruction& obstruction) {
        access.findings.push_back({.message = obstruction.what()});
    } catch (const std::exception& error) {
        access.findings.push_back({.message = fmt::format("The access check broke off: {}.", error.what())});
    }
    if (auto shortcoming = shortcomingOf(file)) {
        access.findings.insert(access.findings.begin(), {.message = std::move(*shortcoming)});
    }
    access.rulesSha256 = file.sha256;
    pronounce(access);
    return access;
}

} // namespace

model::Access checkChange(const Change& change, const RulesFile& rules, twin::Twin& twin, const std::stop_token& stop)
{
    return concluded(rules, [&] { return tryChange(change, rules, twin, stop); });
}

model::Access checkTarget(const RulesFile& rules, twin::Twin& twin, const std::stop_token& stop)
{
    return concluded(rules, [&] { return tryTarget(rules, twin, stop); });
}

std::vector<model::Finding> adviseOnTarget(const RulesFile& rules, postgres::Backend& target)
{
    target.query("SET LOCAL search_path = pg_catalog, pg_temp");
    auto advice = advise(target, rolesOfPersonas(rulesFor(rules, target)));
    leaveOutPlatformAdvice(advice, profileOfTarget(target).baseline);
    return advice;
}

} // namespace countersign::access
