#include "Commands.h"
#include "SqlArgument.h"

#include "agent/Requests.h"
#include "model/Names.h"
#include "operate/Inspect.h"
#include "report/Visible.h"

#include <fmt/core.h>

#include <csignal>
#include <iostream>
#include <thread>

namespace countersign::cli {
namespace {

struct SubmitOptions {
    std::string file;
    std::optional<std::string> url;
    bool wantsJson = false;
};

volatile std::sig_atomic_t wasSubmitInterrupted = 0;

/// Only Ctrl-C is a change of mind: other signals come from callers that time out. A second one ends the program.
void noteNextCtrlC()
{
    std::signal(SIGINT, [](int number) {
        wasSubmitInterrupted = 1;
        std::signal(number, SIG_DFL);
    });
}

model::RequestStatus submitAndWait(const std::string& url, const std::string& sql)
{
    agent::GateConnection gate(url, "countersign submit");
    model::RequestId announced;
    const auto patience = [&](const model::RequestStatus& status) {
        if (std::exchange(announced, status.id) != status.id) {
            std::cerr << fmt::format("Held as request {}. It runs once it is approved. Ctrl-C withdraws it.\n",
                                     status.id);
        }
        std::this_thread::sleep_for(agent::lookInterval);
        return wasSubmitInterrupted == 0;
    };
    const model::RequestStatus submitted = agent::submit(gate, sql);
    noteNextCtrlC();
    try {
        auto status = agent::follow(gate, submitted, patience);
        if (model::isFinal(status.state)) {
            return status;
        }
        wasSubmitInterrupted = 0;
        status = agent::withdraw(gate, status.id);
        if (status.state == model::RequestState::Running) {
            std::cerr << "It is too late to withdraw it: it is running.\n";
        }
        return agent::follow(gate, status, patience);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}\nRequest {} may still run. SELECT countersign.request('{}') tells.",
                                             error.what(), announced, announced));
    }
}

void printEnding(const model::RequestStatus& status)
{
    if (status.id.empty()) {
        std::cout << "It needed no approval, and ran.\n";
        return;
    }
    const std::string detail = status.outcome ? status.outcome->detail : "";
    std::cout << fmt::format("Request {} {}{}{}\n", status.id,
                             status.state == model::RequestState::Succeeded
                                 ? "was approved, and ran"
                                 : fmt::format("ended as {}", model::nameOf(status.state)),
                             detail.empty() ? "." : ": ", report::visibleBlock(detail));
    if (status.state == model::RequestState::Rejected && status.request) {
        std::cout << '\n' << report::renderAccess(status.request->evidence.access, operate::standardOutputStyle());
    }
}

int runSubmit(const SubmitOptions& options)
{
    const std::string url = gateUrl(options.url);
    try {
        const model::RequestStatus status = submitAndWait(url, readSqlArgument(options.file));
        if (options.wantsJson) {
            std::cout << model::encode(status) << '\n';
        } else {
            printEnding(status);
        }
        return status.state == model::RequestState::Succeeded ? exitDone : exitRefused;
    } catch (const agent::GateError& error) {
        throw std::runtime_error(fmt::format("{}{}{}", error.what(), error.hint.empty() ? "" : "\n", error.hint));
    }
}

} // namespace

void addSubmitCommand(Program& program)
{
    const auto options = std::make_shared<SubmitOptions>();
    CLI::App* command =
        program.root().add_subcommand("submit", "Send a file of SQL as one request, and wait for its end");
    addSqlArgument(command, options->file);
    addGateUrlOption(command, options->url);
    command->add_flag("--json", options->wantsJson, "Print the request's state, review and outcome as JSON");
    command->footer("Exits 0 if it ran; 1 if it was refused or rejected, or failed.");
    program.onCommand(command, [options] { return runSubmit(*options); });
}

} // namespace countersign::cli
