#include "Commands.h"
#include "SignerOption.h"

#include "operate/Oversight.h"

#include <iostream>

namespace countersign::cli {
namespace {

struct OversightOptions {
    std::string gap;
    std::string reason;
    std::string answer;
    SignerOption signer;
    std::optional<std::string> since;
    bool wantsJson = false;

    [[nodiscard]] operate::Format format() const { return wantsJson ? operate::Format::Json : operate::Format::Text; }
};

void requireWords(const std::string& option, const std::string& value)
{
    if (value.find_first_not_of(" \t\r\n") == std::string::npos) {
        throw UsageError(option + " cannot be blank");
    }
}

void addGapsCommands(Program& program, const std::shared_ptr<OversightOptions>& options)
{
    CLI::App* gaps =
        program.root().add_subcommand("gaps", "Deal with what could not be verified, and with agents' questions");
    gaps->add_flag("--json", options->wantsJson, "Print JSON");
    for (const CLI::App* command : {gaps, gaps->add_subcommand("list", "List the open gaps")}) {
        program.onCommand(command, [&program, options] {
            control::Client gate(program.socket());
            operate::printGaps(gate, options->format(), std::cout);
            return exitDone;
        });
    }

    CLI::App* show = gaps->add_subcommand("show", "Show a gap with its witness, its diff and the rule on offer");
    show->add_option("ID", options->gap, "The gap")->required();
    program.onCommand(show, [&program, options] {
        control::Client gate(program.socket());
        operate::printGap(gate, options->gap, options->format(), std::cout);
        return exitDone;
    });

    CLI::App* dismiss = gaps->add_subcommand("dismiss", "Sign that a gap needs no more attention");
    dismiss->add_option("ID", options->gap, "The gap")->required();
    dismiss->add_option("--reason", options->reason, "Why; it is signed and kept")->required();
    program.onCommand(dismiss, [&program, options] {
        requireWords("--reason", options->reason);
        control::Client gate(program.socket());
        operate::dismissGap(gate, options->gap, options->reason, options->signer.chosen(), std::cout);
        return exitDone;
    });

    CLI::App* answer = gaps->add_subcommand("answer", "Sign the answer to an agent's question");
    answer->add_option("ID", options->gap, "The question")->required();
    answer->add_option("--answer", options->answer, "What the agent reads; it is signed and kept")->required();
    program.onCommand(answer, [&program, options] {
        requireWords("--answer", options->answer);
        control::Client gate(program.socket());
        operate::answerQuestion(gate, options->gap, options->answer, options->signer.chosen(), std::cout);
        return exitDone;
    });

    for (CLI::App* command : {dismiss, answer}) {
        options->signer.addTo(command);
    }
}

void addDigestCommand(Program& program, const std::shared_ptr<OversightOptions>& options)
{
    CLI::App* digest =
        program.root().add_subcommand("digest", "Report open gaps, overridden violations and unanswered requests");
    digest->add_option("--since", options->since, "7d, 12h, 2026-03-01 or 2026-03-01T10:00:00Z (default: 24h)")
        ->type_name("WHEN");
    digest->add_flag("--json", options->wantsJson, "Print a JSON object");
    program.onCommand(digest, [&program, options] {
        const auto since = options->since ? operate::parseSince(*options->since, os::now()) : std::nullopt;
        if (options->since && !since) {
            throw UsageError("--since takes a time in the past, such as 7d, 12h, 2026-03-01 or 2026-03-01T10:00:00Z");
        }
        control::Client gate(program.socket());
        operate::printDigest(gate, since, options->format(), std::cout);
        return exitDone;
    });
}

} // namespace

void addOversightCommands(Program& program)
{
    const auto options = std::make_shared<OversightOptions>();
    addGapsCommands(program, options);
    addDigestCommand(program, options);
}

} // namespace countersign::cli
