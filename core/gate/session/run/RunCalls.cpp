#include "session/run/RunCalls.h"

#include "model/Text.h"
#include "session/Errors.h"
#include "session/Values.h"
#include "session/run/ExaminedScript.h"
#include "session/run/MigrationRun.h"
#include "session/run/RunErrors.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::session {
namespace {

constexpr std::size_t longestRunCommand = 500;
constexpr std::size_t longestRunReason = 2000;

/// A value that a later statement can copy out of a history table is not bookkeeping, and must be the signed one.
void markAsToolRun(model::Request& request, const RunScript& script, const std::string& command)
{
    std::set<std::string> tables;
    std::set<std::string> namedLater;
    const auto isNamedLater = [&](const std::string& object) { return namedLater.contains(object); };
    for (auto remaining = script.parts().size(); remaining-- > 0;) {
        const auto& part = script.parts()[remaining];
        for (auto index = part.unit.statements.size(); index-- > 0;) {
            const auto& shown = part.unit.statements[index].shown;
            const bool isBookkeeping = shown.isBookkeeping && std::ranges::none_of(shown.objects, isNamedLater);
            request.statements.at(part.offset + index).isBookkeeping = isBookkeeping;
            (isBookkeeping ? tables : namedLater).insert(shown.objects.begin(), shown.objects.end());
        }
    }
    request.toolRun = model::ToolRun{command, {tables.begin(), tables.end()}};
}

classify::CatalogChange foreseenChangeOf(const review::Subject& subject)
{
    auto foreseen = classify::CatalogChange::None;
    for (const auto& facts : subject.statements) {
        foreseen = std::max(foreseen, facts.classification.catalogChange);
    }
    return foreseen;
}

std::string withDetail(const wire::Diagnostic& error)
{
    const auto detail = error[wire::Diagnostic::Field::Detail];
    return fmt::format("{}{}{}", error.message(), detail.empty() ? "" : "\n", detail);
}

} // namespace

RunCalls::RunCalls(Link& link, Transaction& transaction, Examiner& examiner, Drafter& drafter)
    : m_link(link)
    , m_host(link.host())
    , m_transaction(transaction)
    , m_examiner(examiner)
    , m_drafter(drafter)
{
}

RunCalls::~RunCalls()
{
    if (m_run) {
        end("The command that runs the tool went away.");
    }
}

bool RunCalls::knows(std::string_view function, std::size_t arguments)
{
    return function == "run_status"
               ? arguments == 0
               : arguments == 1 && (function == "run_begin" || function == "run_propose" || function == "run_end");
}

Task<std::string> RunCalls::answer(std::string function, std::vector<std::string> arguments)
{
    const auto words = arguments.empty() ? std::string() : redactValue(arguments.front(), m_host.redactor());
    if (function == "run_begin") {
        co_await begin(words);
    } else if (!m_run) {
        throw errors::Abort{errors::runNotBegun()};
    } else if (function == "run_propose") {
        co_await propose(words);
    } else if (function == "run_end") {
        end(fmt::format("The command ended it, saying: {}.", model::abbreviate(words, longestRunCommand)));
    } else {
        // Nothing else reaches the target on this connection, however long the operator takes.
        m_link.pipeline().keepAlive();
    }
    const auto status = m_run->status();
    if (status.stage == model::RunStatus::Stage::Waiting) {
        Awaited<bool> opened;
        m_host.whenOpened(status.request, opened.provider(m_host.executor()));
        co_await m_link.ready(opened);
    }
    co_return model::encode(status);
}

Task<> RunCalls::begin(std::string command)
{
    const auto& terms = m_host.terms();
    if (m_run) {
        throw errors::Abort{errors::runOutOfTurn("run_begin")};
    }
    if (m_transaction.isInBlock()) {
        throw errors::Abort{errors::runInTransaction()};
    }
    if (const auto why = m_host.whyFrozen()) {
        throw errors::Abort{errors::frozen(*why)};
    }
    if (terms.mode == model::Mode::ReadOnly) {
        throw errors::Abort{errors::refusedByReadOnlyMode(terms.target.name, "it begins a migration tool's run")};
    }
    m_run = std::make_shared<MigrationRun>(terms.target.name, model::abbreviate(command, longestRunCommand));
    Awaited<Trouble> ready;
    m_host.runDesk().open(m_run, terms, ready.provider(m_host.executor()));
    co_await m_link.readyOrInterrupted(ready);
    const auto trouble = ready.isReady() ? ready.take() : Trouble("It was cancelled.");
    if (trouble) {
        std::exchange(m_run, nullptr)->fail(*trouble);
        m_link.checkContinuing();
        throw errors::Abort{errors::runNotRehearsed(*trouble)};
    }
}

Task<> RunCalls::propose(std::string reason)
{
    if (m_transaction.isInBlock()) {
        throw errors::Abort{errors::runInTransaction()};
    }
    if (m_run->status().stage == model::RunStatus::Stage::Failed) {
        co_return;
    }
    if (!m_run->transcript()) {
        throw errors::Abort{errors::runOutOfTurn("run_propose")};
    }
    try {
        auto start = co_await askSurroundings();
        // The clone may have been cut off meanwhile.
        if (m_run->transcript()) {
            auto asking = ask(m_run->endRehearsal(std::move(start)), std::move(reason));
            co_await asking;
        }
    } catch (const errors::Abort& abort) {
        m_run->fail(withDetail(abort.error));
        throw;
    }
}

Task<Surroundings> RunCalls::askSurroundings()
{
    const RunScript empty(Surroundings{});
    const auto examined = co_await examineScript(m_examiner, empty);
    const auto drafted = co_await m_drafter.draft(examined.batch, examined.examination);
    co_return surroundingsOf(drafted->subject->request);
}

Task<> RunCalls::ask(RunScript script, std::string reason)
{
    if (script.parts().empty()) {
        co_return;
    }
    const auto examined = co_await examineScript(m_examiner, script);
    const auto drafted = co_await m_drafter.draft(examined.batch, examined.examination);
    auto& request = drafted->subject->request;
    markAsToolRun(request, script, m_run->command());
    if (!reason.empty()) {
        request.claims.reason = model::abbreviate(reason, longestRunReason);
    }
    open(drafted->subject, std::move(script));
}

void RunCalls::open(const SubjectPointer& subject, RunScript script)
{
    const auto ruled = [this, kept = std::move(script), foreseen = foreseenChangeOf(*subject)](const Ruling& ruling) {
        m_isWaiting = false;
        if (const auto* receipt = std::get_if<signing::VerifiedReceipt>(&ruling)) {
            m_run->approve(std::make_shared<ApprovedRun>(m_host.runDesk(), *receipt, kept, foreseen));
        } else {
            m_run->fail(withDetail(std::get<wire::Diagnostic>(ruling)));
        }
    };
    const auto review = [this, subject](const model::RequestId& id) {
        m_run->awaitRequest(id);
        m_host.review(subject, m_host.completer(id));
    };
    const auto admission = m_host.open(subject, ruled, review);
    if (const auto* refusal = std::get_if<wire::Diagnostic>(&admission)) {
        throw errors::Abort{*refusal};
    }
    m_isWaiting = true;
    review(std::get<Admission>(admission).id);
}

void RunCalls::end(std::string why)
{
    if (std::exchange(m_isWaiting, false)) {
        m_host.withdraw(m_run->status().request, why + " Nothing ran.");
    }
    m_run->fail(std::move(why));
}

} // namespace countersign::session
