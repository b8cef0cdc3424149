#include "session/Planner.h"

#include "session/Errors.h"
#include "session/Values.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::session {
namespace {

using classify::Classification;
using model::StatementClass;
using ControlKind = classify::TransactionControl::Kind;

enum class Use { Inspect, Execute };

const ClassificationPointer& emptyStatementClassification()
{
    static const ClassificationPointer empty = std::make_shared<Classification>(
        Classification{.statementClass = StatementClass::Read, .classes = {StatementClass::Read}});
    return empty;
}

bool isBareControl(const Classification& classification)
{
    return classification.control.kind != ControlKind::None;
}

bool preparesTransaction(const Statement& statement)
{
    return statement.parsed && statement.parsed->tree().is("TransactionStmt") &&
           statement.parsed->tree()["kind"].text() == "TRANS_STMT_PREPARE";
}

/// Whether the steps bind and execute only what they have just parsed.
bool isParsedAfresh(std::span<const Step> steps)
{
    bool hasParsed = false;
    bool hasBound = false;
    return std::ranges::all_of(steps, [&](const Step& step) {
        hasParsed = step.kind == Step::Kind::Parse || (hasParsed && step.kind != Step::Kind::Execute);
        if (step.failure) {
            return true;
        }
        switch (step.kind) {
        case Step::Kind::Parse:
            return step.as<wire::Parse>().name.empty();
        case Step::Kind::Bind:
            hasBound = true;
            return hasParsed && step.as<wire::Bind>().statement.empty() && step.as<wire::Bind>().portal.empty();
        case Step::Kind::Execute:
            return std::exchange(hasBound, false) && step.as<wire::Execute>().portal.empty();
        default:
            return true;
        }
    });
}

class Planner {
public:
    Planner(Batch& batch, const Circumstances& circumstances)
        : m_batch(batch)
        , m_circumstances(circumstances)
        , m_names(circumstances.names.get())
        , m_classifier(contextWithLookups())
    {
    }

    Plan run()
    {
        for (m_plan.end = m_batch.next; m_plan.end < m_batch.steps.size() && !m_plan.objection; ++m_plan.end) {
            auto& step = m_batch.steps[m_plan.end];
            step.startsStatement = false;
            m_plan.objection = step.failure;
            try {
                if (!step.failure) {
                    planStep(step);
                    m_names.apply(step);
                }
            } catch (const errors::Abort& abort) {
                step.startsStatement = false;
                m_plan.objection = std::make_shared<wire::Diagnostic>(abort.error);
            }
        }
        conclude();
        return std::move(m_plan);
    }

private:
    classify::Context contextWithLookups()
    {
        auto context = m_circumstances.context;
        context.isParsedAfresh = isParsedAfresh(std::span(m_batch.steps).subspan(m_batch.next));
        context.preparedStatement = [this](const std::string& name) {
            const auto statement = findStatement(name);
            return statement && !statement->call ? statement->source : nullptr;
        };
        context.cursor = [this](const std::string& name) {
            const auto portal = m_names.portal(name);
            m_fetchesFromLostPortal = m_fetchesFromLostPortal || (portal && portal->isLost);
            return portal ? portal->statement->source : nullptr;
        };
        return context;
    }

    StatementPointer findStatement(std::string_view name)
    {
        m_plan.usesNamedStatements = m_plan.usesNamedStatements || !name.empty();
        return m_names.statement(name);
    }

    void planStep(Step& step)
    {
        // The server converts each message under the encoding of that moment, and the gate has read them all already.
        if (m_changesEncoding && (step.kind == Step::Kind::Parse || step.kind == Step::Kind::QueryPart) &&
            !isAscii(step.statement->source->sql)) {
            throw errors::Abort{errors::encodingChangedInPipeline()};
        }
        step.isForGate = planGateCall(step);
        if (step.isForGate) {
            return;
        }
        switch (step.kind) {
        case Step::Kind::Parse:
            checkName(step.as<wire::Parse>().name);
            return planDescription(step, step.statement);
        case Step::Kind::Bind:
            return planBind(step);
        case Step::Kind::Describe:
            return planDescribe(step);
        case Step::Kind::Execute:
            return planExecute(step);
        case Step::Kind::Close:
            checkName(step.as<wire::Close>().name);
            step.side = Side::Untouched;
            return;
        case Step::Kind::QueryPart:
            return planStart(step, {});
        }
    }

    /// Says whether the step is about a call of one of the gate's own functions.
    bool planGateCall(Step& step)
    {
        const auto [statement, portal] = m_names.subjectOf(step);
        if (!statement || !statement->call) {
            return false;
        }
        step.statement = statement;
        step.portal = portal;
        step.classification = emptyStatementClassification();
        step.side = Side::Untouched;
        if (step.kind == Step::Kind::Parse) {
            const auto name = step.as<wire::Parse>().name;
            checkName(name);
            if (!name.empty() && m_names.statement(name)) {
                throw errors::Abort{errors::duplicateStatement(name)};
            }
        } else if (step.kind == Step::Kind::Bind) {
            checkName(step.as<wire::Bind>().portal);
            step.portal =
                std::make_shared<Portal>(Portal{statement, step.classification, std::string(step.message.bytes), true});
        } else if (step.kind != Step::Kind::Describe && std::exchange(m_plan.call, m_plan.end)) {
            throw errors::Abort{errors::gateCallNotAlone()};
        }
        return true;
    }

    void checkName(std::string_view name) const
    {
        if (name.starts_with(m_circumstances.ownName) ||
            (!isAscii(name) && (!m_circumstances.sharesUtf8 || m_changesEncoding))) {
            throw errors::Abort{errors::unusableName()};
        }
    }

    void planDescription(Step& step, const StatementPointer& statement)
    {
        step.classification = classify(*statement, Use::Inspect, {});
        const auto& classification = *step.classification;
        if (classification.isUnsafeToDescribe) {
            m_firstUnsafe = m_firstUnsafe.value_or(m_plan.end);
            m_unsafe.insert(statement.get());
        }
        const bool isEmpty = !statement->parsed && !statement->isUnreadable;
        if (isEmpty || isBareControl(classification)) {
            step.side = Side::Untouched;
        } else {
            step.side =
                sideToRunOn(classification) == Side::Writable && passes(classification) && !m_circumstances.isHeld
                    ? Side::Either
                    : Side::ReadOnly;
        }
    }

    void planBind(Step& step)
    {
        const auto bind = step.as<wire::Bind>();
        checkName(bind.portal);
        checkName(bind.statement);
        auto portal = std::make_shared<Portal>(Portal{findStatement(bind.statement)});
        if (!portal->statement) {
            throw errors::Abort{errors::unknownStatement(bind.statement)};
        }
        portal->bind = step.message.bytes;
        step.classification = portal->classification = classify(*portal->statement, Use::Inspect, portal.get());
        const auto& classification = *step.classification;
        const bool writes = classification.statementClass != StatementClass::Read;
        portal->isDeferred = !passes(classification) || classification.runsAlone || (writes && m_circumstances.isHeld);
        if (portal->isDeferred || isBareControl(classification)) {
            step.side = Side::Untouched;
        } else {
            step.side = sideToRunOn(classification) == Side::Writable ? Side::Writable : Side::ReadOnly;
        }
        step.portal = std::move(portal);
    }

    void planDescribe(Step& step)
    {
        const auto describe = step.as<wire::Describe>();
        checkName(describe.name);
        step.side = Side::Untouched;
        if (describe.object == wire::Object::Portal) {
            if (findPortal(step, describe.name) && step.portal->isDeferred) {
                planDescription(step, step.portal->statement);
            }
        } else if (const auto statement = findStatement(describe.name)) {
            // If its tables have changed, the server analyses the statement again to describe it.
            planDescription(step, statement);
        } else {
            throw errors::Abort{errors::unknownStatement(describe.name)};
        }
    }

    bool findPortal(Step& step, std::string_view name)
    {
        step.portal = m_names.portal(name);
        if (step.portal && step.portal->isDeferred) {
            const auto bind = step.portal->decodedBind();
            step.hasLostStatement = findStatement(bind.statement) != step.portal->statement;
        }
        return step.portal != nullptr;
    }

    void planExecute(Step& step)
    {
        const auto name = step.as<wire::Execute>().portal;
        checkName(name);
        if (!findPortal(step, name)) {
            // Either it does not exist, or a function that has been classified already opened it.
            step.classification = emptyStatementClassification();
            step.side = Side::ReadOnly;
        } else if (step.portal->hasStarted) {
            step.classification = step.portal->classification;
            step.side = sideToRunOn(*step.classification) == Side::Writable ? Side::Writable : Side::ReadOnly;
        } else {
            step.statement = step.portal->statement;
            planStart(step, step.portal.get());
        }
    }

    void planStart(Step& step, const Portal* portal)
    {
        step.classification = classify(*step.statement, Use::Execute, portal);
        const auto& classification = *step.classification;
        if (classification.unknownPreparedStatement) {
            throw errors::Abort{errors::unknownStatement(*classification.unknownPreparedStatement)};
        }
        if (m_fetchesFromLostPortal || (portal != nullptr && portal->isLost)) {
            throw errors::Abort{errors::portalLost()};
        }
        if (classification.resolved && isBareControl(classification)) {
            throw errors::Abort{errors::indirectControlRefused()};
        }
        if (preparesTransaction(*step.statement)) {
            throw errors::Abort{errors::twoPhaseRefused()};
        }
        step.declared = nullptr;
        if (const auto& change = classification.nameChange) {
            checkName(change->name);
            step.declared = change->source ? readStatement(change->source) : nullptr;
        }
        // Deferred triggers run here, and they were classified with the writes that queued them.
        const bool runsDeferredWork = step.statement->parsed && step.statement->parsed->tree().is("ConstraintsSetStmt");
        step.side = runsDeferredWork ? Side::Writable : sideToRunOn(classification);
        step.startsStatement = step.statement->parsed || step.statement->isUnreadable;
        m_unsafe.erase(step.statement.get());
        m_changesEncoding = m_changesEncoding || std::ranges::count(classification.settings, "client_encoding") > 0;
    }

    [[nodiscard]] bool passes(const Classification& classification) const
    {
        return model::treatmentOf(classification.statementClass, m_circumstances.mode) == model::Treatment::Pass;
    }

    [[nodiscard]] Side sideToRunOn(const Classification& classification) const
    {
        if (classification.statementClass != StatementClass::Read) {
            const bool isUnchecked = classification.hasUnknownNames && !m_circumstances.isHeld;
            return isUnchecked ? Side::ReadOnly : Side::Writable;
        }
        const bool mustSeePastWall = classification.wallSetting == classify::WallSetting::ShowTransaction;
        return isBareControl(classification) || classification.exportsSnapshot || mustSeePastWall ? Side::Outside
                                                                                                  : Side::ReadOnly;
    }

    ClassificationPointer classify(const Statement& statement, Use use, const Portal* portal)
    {
        const auto& context = m_circumstances.context;
        const auto& snapshot = context.snapshot;
        const auto revision = m_circumstances.termsRevision;
        // What was found without the search path takes a name for every relation that it could mean.
        auto result = context.searchPath || statement.cachedUnder != revision ? nullptr : statement.cached;
        if (!result || !m_classifier.isPristine() || statement.cachedFor.lock() != snapshot) {
            const bool wasPristine = m_classifier.isPristine();
            result = classifyAfresh(statement, use, portal);
            if (wasPristine && result->isReusable) {
                statement.cached = result;
                statement.cachedFor = snapshot;
                statement.cachedUnder = revision;
            }
        }
        m_plan.usesCatalog = m_plan.usesCatalog || result->usesCatalog;
        m_plan.wantsSearchPath = m_plan.wantsSearchPath || result->wantsSearchPath;
        m_plan.hasUnknownNames = m_plan.hasUnknownNames || result->hasUnknownNames;
        return result;
    }

    ClassificationPointer classifyAfresh(const Statement& statement, Use use, const Portal* portal)
    {
        if (statement.isUnreadable) {
            const auto reason = fmt::format("it uses syntax that the gate's parser, which is that of PostgreSQL {}, "
                                            "does not know",
                                            sql::grammarVersion());
            return std::make_shared<Classification>(use == Use::Execute ? m_classifier.executeUnreadable(reason)
                                                                        : Classification{});
        }
        if (!statement.parsed) {
            return emptyStatementClassification();
        }
        std::vector<std::optional<std::string_view>> texts;
        for (const auto& value : portal != nullptr ? boundValuesOf(*portal) : std::vector<BoundValue>()) {
            // Where the statement wants text, an undeclared value is text, whose binary form is the same bytes.
            const bool isReadable = value.bytes && (value.isText() || value.type == 0) &&
                                    (m_circumstances.sharesUtf8 || isAscii(*value.bytes));
            texts.push_back(isReadable ? value.bytes : std::nullopt);
        }
        const auto& types = statement.source->parameterTypes;
        return std::make_shared<Classification>(use == Use::Execute
                                                    ? m_classifier.execute(*statement.parsed, types, texts)
                                                    : m_classifier.inspect(*statement.parsed, types, texts));
    }

    void conclude()
    {
        if (!m_unsafe.empty()) {
            m_plan.end = *m_firstUnsafe + 1;
            m_plan.objection = std::make_shared<wire::Diagnostic>(errors::unsafeToDescribe());
        }
        const auto steps = std::span(m_batch.steps).subspan(m_batch.next, m_plan.end - m_batch.next);
        if (m_plan.call && std::ranges::any_of(steps, &Step::startsStatement)) {
            throw errors::Abort{errors::gateCallNotAlone()};
        }
        m_plan.wantsBlock = m_batch.unit.end == Unit::End::Flush || m_plan.objection;
        std::size_t started = 0;
        for (const auto& step : steps) {
            m_plan.wantsBlock = m_plan.wantsBlock || step.side == Side::Writable;
            if (step.startsStatement) {
                const auto& classification = *step.classification;
                m_plan.statementClass = std::max(m_plan.statementClass, classification.statementClass);
                m_plan.runsAlone = ++started == 1 && classification.runsAlone;
                m_plan.wantsBlock = m_plan.wantsBlock || step.side == Side::Outside ||
                                    classification.wallSetting != classify::WallSetting::None;
            }
        }
        m_plan.treatment = model::treatmentOf(m_plan.statementClass, m_circumstances.mode);
        const bool isRecorded = m_circumstances.isHeld || m_circumstances.recordsReadsInFull ||
                                m_plan.statementClass != StatementClass::Read;
        for (const auto& step : steps) {
            if (step.startsStatement && isRecorded) {
                m_plan.statements.push_back(present(step, m_batch.encoding, m_circumstances.redact));
            }
        }
    }

    Batch& m_batch;
    const Circumstances& m_circumstances;
    Names m_names;
    classify::Classifier m_classifier;
    Plan m_plan;
    bool m_changesEncoding = false;
    bool m_fetchesFromLostPortal = false;
    /// Statements that cannot be described without an approval, and that the unit does not ask one for.
    std::set<const Statement*> m_unsafe;
    std::optional<std::size_t> m_firstUnsafe;
};

} // namespace

Plan plan(Batch& batch, const Circumstances& circumstances)
{
    return Planner(batch, circumstances).run();
}

} // namespace countersign::session
