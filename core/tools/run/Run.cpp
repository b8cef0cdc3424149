#include "run/Run.h"

#include "os/Process.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "run/GateRun.h"

#include <fmt/format.h>

#include <ostream>
#include <thread>
#include <utility>

namespace countersign::run {
namespace {

using Stage = model::RunStatus::Stage;

constexpr auto statusInterval = std::chrono::milliseconds(200);
constexpr int notDone = 1;
constexpr std::string_view urlPlaceholder = "{url}";

std::string withUrl(std::string argument, const std::string& url)
{
    for (auto at = argument.find(urlPlaceholder); at != std::string::npos;
         at = argument.find(urlPlaceholder, at + url.size())) {
        argument.replace(at, urlPlaceholder.size(), url);
    }
    return argument;
}

/// Its standard input is empty, since only then do both runs read the same.
os::Command toolCommand(const std::vector<std::string>& words, const std::string& url, os::Output output)
{
    os::Command command{.program = words.front(),
                        .environment = {{"DATABASE_URL", url}},
                        .output = output,
                        .errors = output,
                        .stopSignal = SIGTERM};
    for (auto word = std::next(words.begin()); word != words.end(); ++word) {
        command.arguments.push_back(withUrl(*word, url));
    }
    return command;
}

std::string statements(std::size_t count)
{
    return report::quantity(static_cast<std::int64_t>(count), "statement");
}

class Passes {
public:
    Passes(const Options& options, std::ostream& progress, const std::stop_token& stop)
        : m_options(options)
        , m_progress(progress)
        , m_stop(stop)
        , m_gate(options.gateUrl, fmt::to_string(fmt::join(options.command, " ")), stop)
    {
    }

    int run()
    {
        if (const int status = rehearse(); status != 0) {
            return status;
        }
        if (m_gate.status().stage == Stage::Succeeded) {
            say("The rehearsal left nothing to ask for. Second run, on the target, where any change is held as usual.");
            os::Process tool(toolCommand(m_options.command, m_options.gateUrl, os::Output::Inherit));
            return await(tool);
        }
        return awaitApproval() ? perform() : notDone;
    }

private:
    void say(std::string_view news) { m_progress << "countersign: " << report::visibleBlock(news) << std::endl; }

    int rehearse()
    {
        say("First run: a rehearsal on a clone without the target's rows.");
        os::Process tool(toolCommand(m_options.command, m_gate.rehearsalUrl(), os::Output::Capture));
        const int status = await(tool);
        if (m_stop.stop_requested()) {
            return notDone;
        }
        status == 0 ? m_gate.propose(m_options.reason) : m_gate.refresh();
        const auto& found = m_gate.status();
        if (status != 0 || found.stage == Stage::Failed) {
            m_progress << tool.output() << tool.errors();
            say(found.stage == Stage::Failed ? found.detail : fmt::format("The tool ended with status {}.", status));
            say("The rehearsal failed, so nothing was asked, and nothing ran on the target.");
            return status != 0 ? status : notDone;
        }
        if (found.leftOut > 0) {
            m_progress << tool.errors();
            say(fmt::format("Left out, and held separately if sent again: {} that failed, rolled back, or cannot "
                            "share a request.",
                            statements(found.leftOut)));
        }
        return 0;
    }

    bool awaitApproval()
    {
        for (std::string announced; m_gate.status().stage == Stage::Waiting; m_gate.refresh()) {
            if (const auto& status = m_gate.status(); status.request != announced) {
                announced = status.request;
                say(fmt::format("Waiting for the operator to decide request {}, of {}.", announced,
                                statements(status.included)));
            }
            if (m_stop.stop_requested()) {
                m_gate.end("it was interrupted");
                say(fmt::format("Request {} is withdrawn.", announced));
                return false;
            }
            std::this_thread::sleep_for(statusInterval);
        }
        if (m_gate.status().isOver()) {
            say(m_gate.status().detail);
        }
        return !m_gate.status().isOver();
    }

    int perform()
    {
        const auto request = m_gate.status().request;
        say(fmt::format("Request {} is approved. Second run, on the target.", request));
        os::Process tool(toolCommand(m_options.command, m_gate.runUrl(), os::Output::Inherit));
        const int status = await(tool);
        m_gate.end(fmt::format("the tool ended with status {}", status));
        // The gate may still be running the tool's last statement, or recording the outcome.
        while (!m_gate.status().isOver() && !m_stop.stop_requested()) {
            std::this_thread::sleep_for(statusInterval);
            m_gate.refresh();
        }
        const bool hasSucceeded = m_gate.status().stage == Stage::Succeeded;
        if (hasSucceeded) {
            say(fmt::format("Request {} succeeded.", request));
        } else {
            say(fmt::format("Request {} did not succeed. {}", request, m_gate.status().detail));
        }
        return status != 0 || hasSucceeded ? status : notDone;
    }

    int await(os::Process& tool)
    {
        for (std::size_t strays = 0; !m_stop.stop_requested();) {
            if (const auto status = tool.waitFor(statusInterval)) {
                return *status;
            }
            m_gate.refresh();
            // Most tools do not show the gate's notices, and would seem to hang.
            if (std::exchange(strays, m_gate.status().strays) < m_gate.status().strays) {
                say(fmt::format("The tool has sent what request {} does not cover. The gate treats that as usual, "
                                "and may be holding it for another approval.",
                                m_gate.status().request));
            }
        }
        m_gate.end("it was interrupted");
        return tool.stop();
    }

    const Options& m_options;
    std::ostream& m_progress;
    std::stop_token m_stop;
    GateRun m_gate;
};

} // namespace

int runTool(const Options& options, std::ostream& progress, const std::stop_token& stop)
{
    return Passes(options, progress, stop).run();
}

} // namespace countersign::run
