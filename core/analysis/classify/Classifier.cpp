#include "classify/Classifier.h"

#include "classify/Judge.h"

namespace countersign::classify {

struct Classifier::State {
    Context context;
    Unit unit;
    bool isPristine = true;

    std::pair<Classification, Aftermath> judge(const sql::Statement& statement, Parameters parameters,
                                               bool trustsPaths = true) const
    {
        Judge judged(context, unit, parameters, trustsPaths);
        Classification result = judged.classify(statement);
        if (trustsPaths && judged.outrunsSearchPath()) {
            return judge(statement, parameters, false);
        }
        result.isReusable = result.isReusable && isPristine;
        return {std::move(result), std::move(judged.aftermath())};
    }

    void carryOver(Aftermath aftermath)
    {
        const bool losesPath = aftermath.movesSearchPath || (aftermath.unwinds && unit.searchPath);
        const bool movesNames = aftermath.movesNames || (aftermath.unwinds && context.snapshot->hasTemporaryObjects());
        if (losesPath) {
            unit.forgetSearchPath();
        }
        unit.namesMayHaveMoved = unit.namesMayHaveMoved || movesNames;
        unit.anythingMayExist = unit.anythingMayExist || aftermath.makesUnnamedObjects;
        for (Made& made : aftermath.made) {
            std::string name = made.name;
            unit.made.emplace(std::move(name), std::move(made));
        }
        isPristine = isPristine && !losesPath && !movesNames && !unit.anythingMayExist && unit.made.empty();
    }
};

Classifier::Classifier(Context context)
    : m_state(std::make_unique<State>(State{std::move(context)}))
{
    m_state->unit.searchPath = m_state->context.searchPath;
}

Classifier::~Classifier() = default;

Classification Classifier::execute(const sql::Statement& statement, std::span<const postgres::Oid> parameterTypes,
                                   BoundTexts values)
{
    auto [result, aftermath] = m_state->judge(statement, {parameterTypes, values});
    m_state->carryOver(std::move(aftermath));
    return std::move(result);
}

Classification Classifier::inspect(const sql::Statement& statement, std::span<const postgres::Oid> parameterTypes,
                                   BoundTexts values)
{
    return m_state->judge(statement, {parameterTypes, values}).first;
}

Classification Classifier::executeUnreadable(const std::string& reason)
{
    m_state->carryOver({.movesSearchPath = true, .movesNames = true, .makesUnnamedObjects = true});
    return {.classes = {model::StatementClass::Opaque}, .reasons = {reason}, .catalogChange = CatalogChange::Shared};
}

bool Classifier::isPristine() const
{
    return m_state->isPristine;
}

bool isHarmlessInput(postgres::Oid type, const Context& context)
{
    if (catalog::isBuiltIn(type)) {
        return true;
    }
    const Unit unit{context.searchPath};
    Tracer tracer(context, unit);
    tracer.convert(type, tracer.start());
    const Findings& findings = tracer.finish();
    return findings.effects.empty() && findings.secrets.empty() && findings.settings.empty() &&
           !findings.hasUnknownNames;
}

} // namespace countersign::classify
