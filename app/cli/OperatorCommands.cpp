#include "Commands.h"
#include "SignerOption.h"

#include "operate/Audit.h"
#include "operate/Decide.h"
#include "operate/Inspect.h"

#include <charconv>
#include <iostream>

namespace countersign::cli {
namespace {

/// Only one command runs, so they share one set of options.
struct OperatorOptions {
    model::RequestId id;
    bool wantsJson = false;
    signing::Choice choice;
    SignerOption signer;
    std::string folder;

    operate::Format format() const { return wantsJson ? operate::Format::Json : operate::Format::Text; }
};

using SharedOptions = std::shared_ptr<OperatorOptions>;

void onGateCommand(Program& program, const CLI::App* command, std::function<void(control::Client&)> action)
{
    program.onCommand(command, [&program, action = std::move(action)] {
        control::Client gate(program.socket());
        action(gate);
        return exitDone;
    });
}

CLI::App* addRequestCommand(Program& program, OperatorOptions& options, std::string name, std::string description)
{
    CLI::App* command = program.root().add_subcommand(std::move(name), std::move(description));
    command->add_option("ID", options.id, "The request")->required();
    return command;
}

void addInspectCommands(Program& program, const SharedOptions& options)
{
    CLI::App* pending = program.root().add_subcommand("pending", "List the requests that wait for a decision");
    pending->add_flag("--json", options->wantsJson, "Print a JSON array");
    onGateCommand(program, pending,
                  [options](control::Client& gate) { operate::printPending(gate, options->format(), std::cout); });

    addHistoryCommand(program);

    CLI::App* show = addRequestCommand(program, *options, "show", "Show a request's review");
    show->add_flag("--json", options->wantsJson, "Print the request's exact bytes");
    onGateCommand(program, show, [options](control::Client& gate) {
        operate::printRequest(gate, options->id, options->format(), std::cout);
    });
}

void addSigning(Program& program, CLI::App* command, model::DecisionKind kind, const SharedOptions& options)
{
    options->signer.addTo(command);
    onGateCommand(program, command, [options, kind](control::Client& gate) {
        options->choice.kind = kind;
        const auto signer = options->signer.chosen();
        operate::decide(gate, options->id, options->choice, signer, std::cout);
    });
}

void addDecideCommands(Program& program, const SharedOptions& options)
{
    signing::Choice& choice = options->choice;
    CLI::App* approve = addRequestCommand(program, *options, "approve", "Sign for a request, so that it runs");
    approve->add_option("--confirm", choice.confirm, "The target's name; needed for a destructive or opaque request")
        ->type_name("TARGET");
    approve->add_option("--reason", choice.reason, "Why; needed where the access rules are violated");
    addCountOption(approve, "--max-rows", choice.maxRows, "Roll back beyond N rows (default: as `show` proposes)");
    addSigning(program, approve, model::DecisionKind::Approve, options);

    CLI::App* reject = addRequestCommand(program, *options, "reject", "Reject a request");
    reject->add_option("--reason", choice.reason, "Why; the agent is told")
        ->required()
        ->check([](const std::string& reason) {
            return std::string(reason.find_first_not_of(" \t\r\n") == std::string::npos ? "cannot be blank" : "");
        });
    addSigning(program, reject, model::DecisionKind::Reject, options);
}

void addReceiptCommand(Program& program, const SharedOptions& options)
{
    CLI::App* receipt = addRequestCommand(program, *options, "receipt", "Export a request and its signed decision");
    receipt->add_option("--out", options->folder, "The folder to write to")->required()->type_name("DIR");
    onGateCommand(program, receipt, [options](control::Client& gate) {
        operate::exportReceipts(gate, options->id, options->folder, std::cout);
    });
}

} // namespace

/// CLI11's own conversion would read 010 as eight, and a number that is too large as the largest.
void addCountOption(CLI::App* command, const std::string& name, std::optional<std::int64_t>& count,
                    const std::string& description)
{
    const auto parse = [name, &count](const std::string& text) {
        const char* end = text.data() + text.size();
        const auto result = std::from_chars(text.data(), end, count.emplace());
        if (result.ec != std::errc() || result.ptr != end || *count < 0) {
            throw CLI::ValidationError(name, "expected a whole number, 0 or more");
        }
    };
    command->add_option_function<std::string>(name, parse, description)->type_name("N");
}

void addOperatorCommands(Program& program)
{
    const auto options = std::make_shared<OperatorOptions>();
    addInspectCommands(program, options);
    addDecideCommands(program, options);
    addReceiptCommand(program, options);
    addAuditCommands(program);
}

} // namespace countersign::cli
