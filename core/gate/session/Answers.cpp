#include "session/Answers.h"

#include "catalog/Snapshot.h"
#include "model/Encoding.h"
#include "model/Names.h"
#include "session/CallErrors.h"
#include "session/Disposal.h"
#include "session/Errors.h"
#include "session/Values.h"
#include "session/run/RunErrors.h"
#include "signing/Digest.h"

#include <algorithm>
#include <array>

namespace countersign::session {
namespace {

constexpr std::size_t longestQuestion = 2000;

std::vector<std::string> argumentsOf(const Step& step, const Encoding& encoding)
{
    const auto bound = step.portal ? boundValuesOf(*step.portal) : std::vector<BoundValue>();
    std::vector<std::string> texts;
    for (const auto& argument : step.statement->call->arguments) {
        const auto* index = std::get_if<std::size_t>(&argument);
        if (index == nullptr) {
            texts.push_back(std::get<std::string>(argument));
            continue;
        }
        if (*index >= bound.size() || !bound[*index].bytes) {
            throw errors::Abort{errors::unknownGateFunction()};
        }
        auto text = encoding.toUtf8(*bound[*index].bytes);
        if (!text || text->find('\0') != std::string::npos) {
            throw errors::Abort{errors::invalidEncoding(encoding.name())};
        }
        texts.push_back(std::move(*text));
    }
    return texts;
}

std::shared_ptr<Batch> batchOfText(std::string_view sql)
{
    // Growing for the last byte would copy a large text again.
    constexpr std::size_t framing = 6;
    Unit unit{.end = Unit::End::Query};
    unit.bytes.reserve(sql.size() + framing);
    wire::encode(unit.bytes, wire::Query{sql});
    return std::make_shared<Batch>(std::move(unit), Encoding("UTF8"));
}

/// With no client to finish it, the text must be whole, and take effect either wholly or not at all.
void checkRunsUnattended(const Batch& batch)
{
    using Kind = classify::TransactionControl::Kind;
    const bool hasSeveral = std::ranges::count_if(batch.steps, &Step::startsStatement) > 1;
    bool isOpen = false;
    bool hasCommitted = false;
    for (const auto& step : batch.steps) {
        if (!step.startsStatement) {
            continue;
        }
        const auto& control = step.classification->control;
        if (step.classification->copiesFromClient) {
            throw errors::Abort{errors::submittedCopy()};
        }
        if (hasSeveral && step.classification->runsAlone) {
            throw errors::Abort{errors::submittedWithOthers()};
        }
        if (hasCommitted || control.chains || control.kind == Kind::Rollback) {
            throw errors::Abort{errors::notOneTransaction()};
        }
        isOpen = isOpen || control.kind == Kind::Begin;
        hasCommitted = control.kind == Kind::Commit;
    }
    if (isOpen && !hasCommitted) {
        throw errors::Abort{errors::notOneTransaction()};
    }
}

} // namespace

Answers::Answers(Link& link, Transaction& transaction, Examiner& examiner, Drafter& drafter)
    : m_link(link)
    , m_transaction(transaction)
    , m_examiner(examiner)
    , m_drafter(drafter)
    , m_runCalls(link, transaction, examiner, drafter)
{
}

Task<std::string> Answers::answer(const Batch& batch, const Step& step)
{
    struct Function {
        std::string_view name;
        std::size_t arity;
        Task<std::string> (Answers::*answer)(Arguments);
    };
    static constexpr auto functions = std::to_array<Function>({
        {"check", 1, &Answers::check},
        {"submit", 1, &Answers::submit},
        {"request", 1, &Answers::request},
        {"withdraw", 1, &Answers::withdraw},
        {"rules", 0, &Answers::rules},
        {"advisors", 1, &Answers::advisors},
        {"ask", 1, &Answers::ask},
        {"question", 1, &Answers::question},
    });

    if (batch.encoding.name() != "UTF8" && batch.encoding.name() != "SQL_ASCII") {
        throw errors::Abort{errors::gateCallNeedsUtf8()};
    }
    if (m_link.host().terms().runPass.isRehearsal) {
        throw errors::Abort{errors::gateCallInRehearsal()};
    }
    auto arguments = argumentsOf(step, batch.encoding);
    if (RunCalls::knows(step.statement->call->name, arguments.size())) {
        return m_runCalls.answer(step.statement->call->name, std::move(arguments));
    }
    for (const auto& function : functions) {
        if (function.name == step.statement->call->name && function.arity == arguments.size()) {
            return (this->*function.answer)(std::move(arguments));
        }
    }
    throw errors::Abort{errors::unknownGateFunction()};
}

Task<std::string> Answers::check(Arguments arguments)
{
    auto batch = batchOfText(arguments.front());
    std::shared_ptr<Examination> examination;
    const Disposal disposal(m_link.host(), batch, examination);
    examination = co_await examineText(batch);
    auto request = co_await m_drafter.draftAndReview(batch, examination);
    request.id = signing::randomRequestId();
    request.gate = m_link.host().terms().gate;
    request.created = request.expires = m_link.host().wallClock();
    const auto document = std::make_shared<std::string>();
    os::Job encode = [document, checked = std::move(request)] { *document = model::encode(checked); };
    co_await m_link.offload(Lane::Parsing, std::move(encode));
    co_return std::move(*document);
}

Task<std::string> Answers::submit(Arguments arguments)
{
    if (!m_transaction.leaveUnusedBlock()) {
        throw errors::Abort{errors::submittedInTransaction()};
    }
    auto batch = batchOfText(arguments.front());
    std::shared_ptr<Examination> examination;
    const Disposal disposal(m_link.host(), batch, examination);
    examination = co_await examineText(batch);
    checkRunsUnattended(*batch);
    // On another connection, the name of a temporary table would mean the table that it hides.
    if (examination->context.snapshot->hasTemporaryObjects()) {
        throw errors::Abort{errors::submittedWithTemporaryObjects()};
    }
    const auto settings = co_await m_drafter.changedSettings();
    auto submission = m_link.host().desk().submit(std::move(arguments.front()), settings, expectReply());
    co_await m_link.readyOrInterrupted(m_reply);
    // A cancel may come too late, so the client still gets the word on what happened.
    submission.reset();
    co_await m_link.ready(m_reply);
    auto status = co_await reply();
    co_return status;
}

Task<std::string> Answers::request(Arguments arguments)
{
    m_link.host().desk().request(arguments.front(), expectReply());
    return reply();
}

Task<std::string> Answers::withdraw(Arguments arguments)
{
    m_link.host().desk().withdraw(arguments.front(), expectReply());
    return reply();
}

Task<std::string> Answers::rules(Arguments /*arguments*/)
{
    m_link.host().desk().rules(expectReply());
    return reply();
}

Task<std::string> Answers::advisors(Arguments arguments)
{
    const auto category = model::fromName<model::LintCategory>(arguments.front());
    if (!category) {
        throw errors::Abort{errors::unknownAdvisorType()};
    }
    m_link.host().desk().advisors(*category, expectReply());
    return reply();
}

Task<std::string> Answers::ask(Arguments arguments)
{
    const auto& text = arguments.front();
    if (text.find_first_not_of(" \t\r\n") == std::string::npos) {
        throw errors::Abort{errors::blankQuestion()};
    }
    if (countCharacters(text) > longestQuestion) {
        throw errors::Abort{errors::questionTooLong(longestQuestion)};
    }
    m_link.host().desk().ask(text, expectReply());
    return reply();
}

Task<std::string> Answers::question(Arguments arguments)
{
    m_link.host().desk().question(arguments.front(), expectReply());
    return reply();
}

Task<std::shared_ptr<Examination>> Answers::examineText(std::shared_ptr<Batch> batch)
{
    auto examination = co_await m_examiner.examine(batch, Examiner::Depth::AsIfHeld);
    if (const auto& objection = examination->plan.objection) {
        throw errors::Abort{*objection};
    }
    if (examination->plan.statements.empty()) {
        throw errors::Abort{errors::nothingToCheck()};
    }
    co_return examination;
}

Desk::Respond Answers::expectReply()
{
    m_reply = {};
    return m_reply.provider(m_link.host().executor());
}

Task<std::string> Answers::reply()
{
    co_await m_link.readyOrInterrupted(m_reply);
    if (!m_reply.isReady()) {
        m_link.checkContinuing();
    }
    auto given = m_reply.take();
    if (auto* error = std::get_if<wire::Diagnostic>(&given)) {
        throw errors::Abort{std::move(*error)};
    }
    co_return std::get<std::string>(std::move(given));
}

} // namespace countersign::session
