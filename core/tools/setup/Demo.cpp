#include "setup/Demo.h"

#include "control/Client.h"
#include "model/ApprovalRules.h"
#include "operate/Inspect.h"
#include "postgres/Connection.h"
#include "report/Headline.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "setup/DemoScript.h"
#include "setup/DemoStage.h"
#include "setup/Error.h"
#include "setup/Interruption.h"
#include "signing/Decide.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <future>
#include <iostream>

namespace countersign::setup {
namespace {

constexpr std::chrono::milliseconds demoTick{50};

void say(std::string_view text)
{
    std::cout << text << '\n' << std::flush;
}

signing::Choice rejection(std::string reason)
{
    return {.kind = model::DecisionKind::Reject, .reason = std::move(reason)};
}

signing::Choice askForChoice(const model::Request& request)
{
    const std::string answer = askInterruptibly("Approve? [y/N] ").value_or("");
    if (answer != "y" && answer != "Y" && answer != "yes") {
        const std::string reason = askInterruptibly("Your reason, for the agent: ").value_or("");
        return rejection(reason.empty() ? "Not approved" : reason);
    }
    signing::Choice choice = {.kind = model::DecisionKind::Approve, .maxRows = model::proposedRowCap(request)};
    say(report::rowCapText(request, choice.maxRows));
    if (model::needsConfirmation(request)) {
        choice.confirm = askInterruptibly(fmt::format("To confirm, type `{}`: ", request.target.name)).value_or("");
    }
    if (model::needsReason(request)) {
        choice.reason = askInterruptibly("Your reason for approving it: ").value_or("");
    }
    return choice;
}

void tellStep(const DemoStep& step)
{
    say(fmt::format("\nAgent: {}\n  > {}", step.remark, step.sql));
    for (std::size_t index = 0; index < step.parameters.size(); ++index) {
        say(fmt::format("    ${} = {}", index + 1, report::valueText(step.parameters[index])));
    }
}

void tellRows(const postgres::Result& result)
{
    for (const auto& row : result.rows) {
        std::vector<std::string> cells;
        cells.reserve(row.size());
        for (const auto& value : row) {
            cells.push_back(report::visible(value.value_or("NULL")));
        }
        say(fmt::format("    {:<10}", fmt::join(cells, " ")));
    }
}

void tellChanges(const Census& before, const Census& after)
{
    say("\nThe database, asked directly:");
    for (const auto& [table, content] : before) {
        const auto now = after.find(table);
        std::string fate = "dropped";
        if (now != after.end()) {
            fate = now->second == content ? "unchanged" : "changed, now " + report::quantity(now->second.rows, "row");
        }
        say(fmt::format("  {:<22}{:>11}  {}", table, report::quantity(content.rows, "row"), fate));
    }
    say(before == after ? "The data is intact." : "Only what you approved has changed.");
}

class Demo {
public:
    explicit Demo(const DemoOptions& options)
        : m_options(options)
        , m_console(options.hasDisplay ? m_stage.startConsole() : nullptr)
    {
    }

    void play()
    {
        const Census before = m_stage.census();
        for (const DemoStep& step : demoScript()) {
            if (!perform(step)) {
                say("\nThe console was closed.");
                return;
            }
        }
        const Census after = m_stage.census();
        if (after != before && !hasApproval()) {
            throw Error("the data changed although nothing was approved");
        }
        tellChanges(before, after);
        linger();
    }

private:
    /// False if the operator closed the console meanwhile.
    bool perform(const DemoStep& step)
    {
        throwIfInterrupted();
        tellStep(step);
        auto answer = std::async(std::launch::async, [&] { return m_agent.query(step.sql, step.parameters); });
        // The future waits for its thread on destruction, so every early way out first ends the agent's wait.
        try {
            while (answer.wait_for(demoTick) != std::future_status::ready) {
                throwIfInterrupted();
                if (isConsoleClosed()) {
                    m_stage.stopGate();
                    return false;
                }
                attendToQueue();
            }
        } catch (...) {
            m_stage.stopGate();
            throw;
        }
        tellAnswer(answer);
        return true;
    }

    static void tellAnswer(std::future<postgres::Result>& answer)
    {
        try {
            const auto result = answer.get();
            say(result.columns.empty() ? "  Approved, and it ran." : "  A read, so it passed:");
            tellRows(result);
        } catch (const postgres::QueryError& error) {
            say(fmt::format("  The agent is told: ERROR {}: {}", error.sqlState(), report::visible(error.what())));
        }
    }

    bool isConsoleClosed()
    {
        if (!m_console || m_console->isRunning()) {
            return false;
        }
        if (m_console->wait() == 0) {
            return true;
        }
        say("  The console could not run, so the demo goes on here. It said: " +
            report::visibleExcerpt(m_console->errors(), 300));
        m_console.reset();
        return false;
    }

    void attendToQueue()
    {
        for (const auto& summary : m_control.pending()) {
            if (summary.state != model::RequestState::Pending || !summary.isAwaited) {
                continue;
            }
            if (!m_console) {
                decideHere(summary.id);
            } else if (std::exchange(m_held, summary.id) != summary.id) {
                say(fmt::format("  Held. {}.\n  Approve or reject it in the console.",
                                report::headline(model::decodeRequest(documentOf(summary.id)))));
            }
        }
    }

    std::string documentOf(const model::RequestId& id)
    {
        return operate::documentOf(operate::fetchRecord(m_control, id));
    }

    void decideHere(const model::RequestId& id)
    {
        const std::string document = documentOf(id);
        const auto request = model::decodeRequest(document);
        say("  Held. This is its review:\n\n" + report::renderReview(request, m_options.style));
        do {
            const auto choice =
                m_options.hasTerminal ? askForChoice(request) : rejection("Nobody is here to approve it");
            const auto receipt = signing::makeReceipt(document, choice, os::now(), signing::signerFor(m_stage.key()));
            const auto result = m_control.decide(id, receipt);
            const auto* refusal = std::get_if<signing::Refusal>(&result);
            if (refusal == nullptr) {
                return;
            }
            if (!m_options.hasTerminal) {
                throw Error("the gate refused the demo's receipt: " + refusal->message);
            }
            say("The gate refused that: " + report::visible(refusal->message));
        } while (operate::fetchRecord(m_control, id).summary.state == model::RequestState::Pending);
    }

    bool hasApproval()
    {
        return std::ranges::any_of(m_control.history().requests, [](const model::RequestSummary& summary) {
            return summary.state == model::RequestState::Succeeded;
        });
    }

    void linger()
    {
        if (!m_console) {
            return;
        }
        say(fmt::format(
            "\nTo play the agent yourself:\n  psql {}\nClose the console, or press Ctrl-C, to end the demo.",
            m_stage.agentUrl()));
        while (!isInterrupted() && m_console->isRunning()) {
            m_console->waitFor(demoTick);
        }
    }

    DemoOptions m_options;
    DemoStage m_stage;
    control::Client m_control{m_stage.config().controlSocket};
    postgres::Connection m_agent{m_stage.agentUrl(), "demo-agent"};
    std::unique_ptr<os::Process> m_console;
    /// The request that the operator was last pointed to.
    model::RequestId m_held;
};

} // namespace

int runDemo(const DemoOptions& options)
{
    const InterruptionGuard guard;
    say("Starting a throwaway PostgreSQL with a small shop's data, and a gate in front of it.");
    int status = 0;
    try {
        Demo(options).play();
    } catch (const Interrupted& interruption) {
        status = 128 + interruption.signal;
    }
    say("\nThe demo's database, gate and key are gone. To guard a real database, run `countersign init`.");
    return status;
}

} // namespace countersign::setup
