#include "session/Sender.h"

#include "wire/SqlState.h"

namespace countersign::session {
namespace {

std::string emptyMessage(char type)
{
    std::string message;
    {
        const wire::Writer writer(message, type);
    }
    return message;
}

} // namespace

Sender::Sender(Pipeline& pipeline, Names& names, Completed completed)
    : m_pipeline(pipeline)
    , m_names(names)
    , m_completed(std::move(completed))
{
}

void Sender::sendPreparation(const Batch& batch, const Step& step)
{
    const auto answered = [this, &step](bool succeeded) {
        if (succeeded) {
            m_names.apply(step);
        } else if (step.kind == Step::Kind::Parse && step.as<wire::Parse>().name.empty()) {
            m_names.dropUnnamedStatement();
        }
    };
    if (!step.portal || !step.portal->isDeferred) {
        m_pipeline.send(step.message.bytes, {.answered = answered});
    } else if (step.kind == Step::Kind::Bind) {
        m_pipeline.makeUp(emptyMessage(wire::backend::bindComplete), answered);
    } else {
        describeDeferred(batch, step);
    }
}

void Sender::describeDeferred(const Batch& batch, const Step& step)
{
    const auto bind = step.portal->decodedBind();
    const auto asOfPortal = [this, formats = bind.resultFormats](wire::Frame reply) {
        if (reply.type() == wire::backend::rowDescription) {
            std::string description;
            wire::encodeWithFormats(description, reply, formats);
            m_pipeline.tell(description);
        }
        return reply.type() == wire::backend::rowDescription || reply.type() == wire::backend::parameterDescription;
    };
    m_pipeline.send(wire::Describe{wire::Object::Statement, statementBehind(batch, step, bind)},
                    {.intercept = asOfPortal});
}

std::string_view Sender::statementBehind(const Batch& batch, const Step& step, const wire::Bind& bind)
{
    return step.hasLostStatement ? parseAfresh(batch, step) : bind.statement;
}

std::string_view Sender::parseAfresh(const Batch& batch, const Step& step)
{
    const auto& source = *step.portal->statement->source;
    m_pipeline.closeOwn(wire::Object::Statement);
    m_pipeline.send(wire::Parse{m_pipeline.ownName(), batch.encoding.fromUtf8(source.sql), source.parameterTypes},
                    {Handling::Route::Swallow});
    return m_pipeline.ownName();
}

void Sender::sendExecution(const Batch& batch, std::span<const Step> steps, const Options& options)
{
    const auto& first = steps.front();
    if (first.kind == Step::Kind::Execute) {
        if (first.portal && first.portal->isDeferred) {
            auto bind = first.portal->decodedBind();
            if (!first.hasLostStatement) {
                // The server still refuses a statement whose rows are no longer as it described them.
                m_pipeline.send(wire::Describe{wire::Object::Statement, bind.statement}, {Handling::Route::Swallow});
            }
            // Literals are read when a statement is parsed, and the settings of that time are not the signed ones.
            bind.statement = parseAfresh(batch, first);
            m_pipeline.send(bind, {Handling::Route::Swallow});
        }
        m_pipeline.send(first.message.bytes, handlingOf(steps, options, 0));
        return;
    }

    const std::string_view query = batch.query;
    auto& [bytes, characters] = m_counted;
    if (first.begin == 0) {
        m_counted = {};
    }
    characters += countCharacters(query.substr(bytes, first.begin - bytes));
    bytes = first.begin;

    const auto text = query.substr(first.begin, steps.back().end - first.begin);
    if (text.size() == query.size()) {
        m_pipeline.send(first.message.bytes, handlingOf(steps, options, 0));
    } else {
        m_pipeline.send(wire::Query{batch.encoding.fromUtf8(text)}, handlingOf(steps, options, characters));
    }
}

Handling Sender::handlingOf(std::span<const Step> steps, const Options& options, std::size_t charactersBefore)
{
    Handling handling{options.withholdsCompletion ? Handling::Route::Withhold : Handling::Route::Forward};
    if (options.shownValue) {
        handling.route = Handling::Route::Swallow;
    }
    if (steps.front().kind == Step::Kind::QueryPart) {
        handling.answered = [this](bool) { m_names.dropUnnamedStatement(); };
    }
    handling.intercept = [this, steps, options, charactersBefore](wire::Frame reply) mutable {
        switch (reply.type()) {
        case wire::backend::commandComplete:
        case wire::backend::portalSuspended:
            if (!steps.empty()) {
                m_names.apply(steps.front());
                m_completed(steps.front(), reply.body().substr(0, reply.body().find('\0')));
                steps = steps.subspan(1);
            }
            break;
        case wire::backend::noticeResponse:
            return options.hidesNestingWarning &&
                   wire::Diagnostic::decode(reply).sqlState() == wire::sqlstate::activeSqlTransaction;
        case wire::backend::errorResponse: {
            auto error = wire::Diagnostic::decode(reply);
            error.shiftPosition(static_cast<std::ptrdiff_t>(charactersBefore));
            m_pipeline.reportFailure(std::move(error), true);
            return true;
        }
        case wire::backend::dataRow: {
            std::string row;
            wire::Writer(row, wire::backend::dataRow).int16(1).value(options.shownValue);
            m_pipeline.tell(row);
            return true;
        }
        default:
            break;
        }
        if (options.shownValue) {
            m_pipeline.tell(reply.bytes);
        }
        return options.shownValue.has_value();
    };
    return handling;
}

void Sender::answerForGate(const Batch& batch, const Step& step)
{
    const auto& call = *step.statement->call;
    std::string reply;
    switch (step.kind) {
    case Step::Kind::Parse:
        reply = emptyMessage(wire::backend::parseComplete);
        break;
    case Step::Kind::Bind:
        reply = emptyMessage(wire::backend::bindComplete);
        break;
    case Step::Kind::Describe:
        reply = step.portal ? call.rowDescription(wire::formatAt(step.portal->decodedBind().resultFormats, 0))
                            : call.parameterDescription() + call.rowDescription();
        break;
    default:
        reply = step.kind == Step::Kind::QueryPart ? call.rowDescription() : "";
        GateCall::addResult(reply, batch.answer);
    }
    m_pipeline.makeUp(std::move(reply), [this, &step](bool) { m_names.apply(step); });
}

void Sender::sendFailure(const Step& step, const wire::Diagnostic& error)
{
    const bool isUnnamedParse = step.kind == Step::Kind::Parse && step.message.body().starts_with('\0');
    const bool dropsUnnamed = isUnnamedParse || step.kind == Step::Kind::QueryPart;
    m_pipeline.releaseCompletion();
    m_pipeline.fail(error, dropsUnnamed);
    if (dropsUnnamed) {
        m_names.dropUnnamedStatement();
    }
}

} // namespace countersign::session
