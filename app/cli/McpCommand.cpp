#include "Commands.h"

#include "mcp/Server.h"

#include <csignal>
#include <iostream>

namespace countersign::cli {
namespace {

struct McpArguments {
    std::optional<std::string> url;
    int waitSeconds = static_cast<int>(mcp::Options().wait.count());
    int resultBytes = static_cast<int>(mcp::Options().resultBytes);
};

int runMcp(const McpArguments& arguments)
{
    // A client that has gone is noticed by the end of its input.
    std::signal(SIGPIPE, SIG_IGN);
    mcp::serve({.gateUrl = gateUrl(arguments.url),
                .wait = std::chrono::seconds(arguments.waitSeconds),
                .resultBytes = static_cast<std::size_t>(arguments.resultBytes),
                .version = COUNTERSIGN_VERSION},
               std::cin, std::cout);
    return exitDone;
}

} // namespace

void addMcpCommand(Program& program)
{
    const auto arguments = std::make_shared<McpArguments>();
    CLI::App* command = program.root().add_subcommand("mcp", "Serve an agent by MCP, on standard input and output");
    addGateUrlOption(command, arguments->url);
    command
        ->add_option("--wait", arguments->waitSeconds, "How long a held call waits before it returns its request's id")
        ->type_name("SECONDS")
        ->check(CLI::Range(0, 86'400))
        ->capture_default_str();
    command->add_option("--result-bytes", arguments->resultBytes, "The most data in one result")
        ->type_name("N")
        ->check(CLI::Range(1'000, 1'000'000))
        ->capture_default_str();
    program.onCommand(command, [arguments] { return runMcp(*arguments); });
}

} // namespace countersign::cli
