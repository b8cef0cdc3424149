#include "support/Gate.h"

#include "ledger/Reader.h"
#include "model/Names.h"
#include "os/Files.h"
#include "os/Loopback.h"
#include "support/Paths.h"
#include "support/Sanitizers.h"
#include "wire/Verifier.h"

#include <fmt/format.h>

#include <thread>

namespace countersign::test {

namespace {

constexpr std::chrono::seconds gatePatience(60);

/// Counts on from `after`, which it moves to the end of the ledger.
std::size_t countConfigurations(const ledger::Reader& reader, std::int64_t& after)
{
    std::size_t count = 0;
    for (const auto& entry : reader.entries(after, std::numeric_limits<int>::max())) {
        after = entry.sequence;
        count += std::holds_alternative<ledger::ConfigurationLoaded>(entry.event) ? 1U : 0U;
    }
    return count;
}

} // namespace

Gate::Gate(std::string targetUrl, const Options& options)
    : m_targetUrl(std::move(targetUrl))
    , m_port(os::freeLoopbackPort())
    , m_verifier(wire::Verifier::fromPassword(password).toString())
{
    const auto made =
        os::run({.program = "ssh-keygen", .arguments = {"-q", "-t", "ed25519", "-N", "", "-f", sshKeyFile()}});
    if (made.status != 0) {
        throw std::runtime_error("ssh-keygen failed: " + made.errors);
    }
    os::writeFile(approversFile(), fmt::format("{}\n{} {}", signing::allowedSignersLine(approver, m_key.publicKey()),
                                               approver, os::readFile(sshKeyFile().native() + ".pub")));
    os::writeFile(folder() / "target.url", m_targetUrl);
    os::writeFile(folder() / "gate.log", "");
    configure(options);
    start();
}

std::string Gate::url() const
{
    return fmt::format("postgresql://{}:{}@127.0.0.1:{}/{}", agent, password, m_port, target);
}

std::string Gate::log() const
{
    return os::readFile(folder() / "gate.log");
}

void Gate::configure(const Options& options) const
{
    constexpr auto layout = R"(state_dir = "state"
control_socket = "control.sock"
listen = "127.0.0.1:{}"
hold_timeout = "{}"
request_lifetime = "{}"
receipt_lifetime = "{}"
blocking_timeout = "{}"
{}

[targets.{}]
url_file = "target.url"
environment = "{}"
mode = "{}"
approvals = {}
twin = {}
{}

[agents.{}]
verifier = "{}"
targets = ["{}"]

{}
)";
    auto targetToml = options.targetToml;
    if (options.accessRules) {
        os::writeFile(rulesFile(), *options.accessRules);
        targetToml += "\naccess_rules = \"access.toml\"";
    }
    os::writeFile(configFile(), fmt::format(layout, m_port, options.holdTimeout, options.requestLifetime,
                                            options.receiptLifetime, options.blockingTimeout, options.topToml, target,
                                            options.environment, model::nameOf(options.mode), options.approvals,
                                            options.hasTwin, targetToml, agent, m_verifier, target, options.extraToml));
}

void Gate::enrol(const std::string& name, const signing::PublicKey& key)
{
    os::writeFile(approversFile(), os::readFile(approversFile()) + signing::allowedSignersLine(name, key) + "\n");
    reload();
}

void Gate::reload()
{
    const ledger::Reader reader(ledger());
    std::int64_t after = 0;
    countConfigurations(reader, after);
    m_process->signal(SIGHUP);
    await("the reload", [&] { return countConfigurations(reader, after) > 0; });
}

int Gate::stop(int signal)
{
    return m_process->stop(signal, gatePatience);
}

void Gate::start()
{
    std::int64_t after = 0;
    if (std::filesystem::exists(ledger())) {
        countConfigurations(ledger::Reader(ledger()), after);
    }
    m_process.emplace(os::Command{.program = builtProgram("countersign-gate"),
                                  .arguments = {"--config", configFile()},
                                  .logFile = folder() / "gate.log",
                                  // Only a gate that ends in order is searched for leaks.
                                  .stopSignal = isSanitized ? SIGTERM : SIGKILL});
    await("the control socket", [this] {
        if (!isRunning()) {
            fail("the gate did not start");
        }
        try {
            connect().hello();
            return true;
        } catch (const control::ClientError&) {
            return false;
        }
    });
    // Otherwise the first configuration could be taken for that of a reload.
    await("the first configuration", [&] { return countConfigurations(ledger::Reader(ledger()), after) > 0; });
}

void Gate::restart(int signal)
{
    stop(signal);
    start();
}

HeldRequest Gate::nextPending()
{
    auto client = connect();
    model::RequestId id;
    await("a pending request", [&] {
        for (const auto& summary : client.pending()) {
            if (summary.state == model::RequestState::Pending && !m_seen.contains(summary.id)) {
                id = summary.id;
            }
        }
        return !id.empty();
    });
    m_seen.insert(id);
    const auto document = record(id).document.value();
    return {id, document, model::decodeRequest(document)};
}

model::RequestRecord Gate::awaitState(const model::RequestId& id, model::RequestState state) const
{
    model::RequestRecord latest;
    await(fmt::format("request {} to be {}", id, model::nameOf(state)), [&] {
        latest = record(id);
        return latest.summary.state == state || latest.outcome;
    });
    if (latest.summary.state != state) {
        fail(fmt::format("request {} ended as {}, not {}: {}", id, model::nameOf(latest.summary.state),
                         model::nameOf(state), latest.outcome->detail));
    }
    return latest;
}

model::RequestRecord Gate::record(const model::RequestId& id) const
{
    auto found = connect().request(id);
    if (!found) {
        fail("there is no request " + id);
    }
    return std::move(*found);
}

model::Receipt Gate::sign(const HeldRequest& held, const signing::Choice& choice) const
{
    return signing::makeReceipt(held.document, choice, os::now(), signing::signerFor(m_key));
}

void Gate::approve(const HeldRequest& held, std::optional<std::int64_t> maxRows) const
{
    decide(held, {.kind = model::DecisionKind::Approve,
                  .confirm = held.request.target.name,
                  .maxRows = maxRows,
                  .reason = held.request.evidence.access.verdict == model::Verdict::Violated ? "Intended" : ""});
}

void Gate::reject(const HeldRequest& held, const std::string& reason) const
{
    decide(held, {.kind = model::DecisionKind::Reject, .reason = reason});
}

os::Command Gate::command(std::vector<std::string> arguments) const
{
    return {.program = builtProgram("countersign"),
            .arguments = std::move(arguments),
            .environment = {{"COUNTERSIGN_SOCKET", socket().string()}, {"COUNTERSIGN_URL", url()}},
            .directory = folder()};
}

os::Completion Gate::countersign(std::vector<std::string> arguments, std::string input) const
{
    auto invocation = command(std::move(arguments));
    invocation.input = std::move(input);
    return os::run(invocation, gatePatience);
}

void Gate::decide(const HeldRequest& held, const signing::Choice& choice) const
{
    const auto result = connect().decide(held.id, sign(held, choice));
    if (const auto* refusal = std::get_if<signing::Refusal>(&result)) {
        fail("the decision was refused: " + refusal->message);
    }
}

void Gate::await(const std::string& what, const std::function<bool()>& isDone) const
{
    const auto deadline = std::chrono::steady_clock::now() + gatePatience;
    while (!isDone()) {
        if (std::chrono::steady_clock::now() > deadline) {
            fail("gave up waiting for " + what);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

void Gate::fail(const std::string& what) const
{
    // Qt Test does not print what an escaping exception says.
    const auto message = fmt::format("{}\nThe gate's log:\n{}", what, log());
    fmt::print(stderr, "{}\n", message);
    throw std::runtime_error(message);
}

} // namespace countersign::test
