#include "setup/Demo.h"

#include "control/Client.h"
#include "model/ApprovalRules.h"
#include "operate/Inspect.h"
#include "report/Headline.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "setup/ConfigFile.h"
#include "setup/DemoAgent.h"
#include "setup/DemoStage.h"
#include "setup/Error.h"
#include "setup/Interruption.h"
#include "signing/Decide.h"

#include <fmt/format.h>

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

/// With nobody there, the demo plays an operator who approves only a migration that loses nothing and keeps the rules.
signing::Choice standInChoice(const model::Request& request)
{
    const model::Verdict verdict = request.evidence.access.verdict;
    if (verdict == model::Verdict::Violated) {
        return rejection("It breaks the access rules");
    }
    if (!request.isUnattended || verdict != model::Verdict::Holds || model::needsConfirmation(request)) {
        return rejection("Nobody is here to approve it");
    }
    say("  Nobody is here, so the demo approves this one in the operator's place.");
    return {.kind = model::DecisionKind::Approve, .maxRows = model::proposedRowCap(request)};
}

void tellStep(const DemoStep& step)
{
    say("\nAgent: " + step.remark);
    if (step.action == DemoAction::Migrate) {
        say(fmt::format("  It calls the MCP tool apply_migration, with the name {}.", step.migration));
    } else if (step.action != DemoAction::Send) {
        say(fmt::format("  It calls the MCP tool {}.",
                        step.action == DemoAction::Check ? "check_sql" : "list_migrations"));
    }
    for (const auto line : linesOf(step.sql)) {
        say(fmt::format("  > {}", line.substr(0, line.find('\n'))));
    }
    for (std::size_t index = 0; index < step.parameters.size(); ++index) {
        say(fmt::format("    ${} = {}", index + 1, report::valueText(step.parameters[index])));
    }
}

bool isIntact(const Census& before, const Census& after)
{
    return std::ranges::all_of(before, [&](const auto& table) {
        return after.contains(table.first) && after.at(table.first) == table.second;
    });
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
    for (const auto& [table, content] : after) {
        if (!before.contains(table)) {
            say(fmt::format("  {:<22}{:>11}  new", table, report::quantity(content.rows, "row")));
        }
    }
    say(isIntact(before, after) ? "The data is intact." : "Only what you approved has changed.");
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
            if (m_agent.needs(step) && !perform(step)) {
                say("\nThe console was closed.");
                return;
            }
        }
        const Census after = m_stage.census();
        if (!isIntact(before, after) && !hasApprovedLoss()) {
            throw Error("the data changed although no such change was approved");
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
        auto answer = std::async(std::launch::async, [&] { return m_agent.take(step); });
        // The future waits for its thread on destruction, so every early way out first ends the agent's wait.
        try {
            while (answer.wait_for(demoTick) != std::future_status::ready) {
                throwIfInterrupted();
                if (isConsoleClosed()) {
                    m_stage.stopGate();
                    return false;
                }
                attendToQueue(step);
            }
        } catch (...) {
            m_stage.stopGate();
            throw;
        }
        say(answer.get());
        return true;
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

    void attendToQueue(const DemoStep& step)
    {
        for (const auto& summary : m_control.pending()) {
            if (summary.state != model::RequestState::Pending ||
                !(summary.isAwaited || step.action == DemoAction::Migrate)) {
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
            const auto choice = m_options.hasTerminal ? askForChoice(request) : standInChoice(request);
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

    bool hasApprovedLoss()
    {
        return std::ranges::any_of(m_control.history().requests, [](const model::RequestSummary& summary) {
            return summary.state == model::RequestState::Succeeded &&
                   summary.statementClass == model::StatementClass::Destructive;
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
    DemoAgent m_agent{m_stage.agentUrl()};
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
