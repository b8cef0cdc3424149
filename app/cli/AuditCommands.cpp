#include "Commands.h"

#include "ledger/Export.h"
#include "operate/Audit.h"
#include "operate/Verify.h"

#include <iostream>

namespace countersign::cli {
namespace {

struct AuditOptions {
    std::optional<std::string> ledger;
    std::optional<std::string> exported;
    ledger::Expectations expected;
    std::string format;
    std::optional<std::string> out;
};

std::string parseGateKey(const std::string& text)
{
    constexpr std::size_t fingerprintSize = 50;
    try {
        const bool isFingerprint = text.starts_with("SHA256:") && text.size() == fingerprintSize;
        return isFingerprint ? text : signing::PublicKey::parse(text).fingerprint();
    } catch (const signing::Error&) {
        throw CLI::ValidationError("--gate-key", "expected a whole fingerprint (SHA256:…) or key (ssh-ed25519 …)");
    }
}

signing::Mark parseRemembered(const std::string& text)
{
    const auto mark = signing::Mark::parse(text);
    if (!mark) {
        throw CLI::ValidationError("--checkpoint", "expected SEQUENCE:HASH, as `audit verify` prints it");
    }
    return *mark;
}

operate::Soundness runVerification(const Program& program, const AuditOptions& options)
{
    if (options.exported) {
        return operate::verifyExport(*options.exported, options.expected, std::cout);
    }
    if (options.ledger) {
        return operate::verifyLedger(*options.ledger, options.expected, std::cout);
    }
    control::Client gate(program.socket());
    return operate::verifyGate(gate, options.expected, std::cout);
}

void addAuditVerify(Program& program, CLI::App* audit)
{
    const auto options = std::make_shared<AuditOptions>();
    CLI::App* verify = audit->add_subcommand("verify", "Check the hash chain, the checkpoints and every receipt");
    CLI::Option* file = verify->add_option("--ledger", options->ledger, "The file (default: the running gate's)");
    file->type_name("FILE");
    verify->add_option("--export", options->exported, "An export in JSON Lines")->type_name("FILE")->excludes(file);
    verify
        ->add_option_function<std::string>(
            "--gate-key", [options](const std::string& text) { options->expected.gate = parseGateKey(text); },
            "The key that must have signed the checkpoints")
        ->type_name("FINGERPRINT");
    verify
        ->add_option_function<std::string>(
            "--checkpoint",
            [options](const std::string& text) { options->expected.remembered = parseRemembered(text); },
            "An earlier checkpoint, which the ledger must still hold")
        ->type_name("SEQUENCE:HASH");
    program.onCommand(verify, [&program, options] {
        const operate::Soundness soundness = runVerification(program, *options);
        if (soundness == operate::Soundness::Unsigned) {
            return exitUnknown;
        }
        return soundness == operate::Soundness::Intact ? exitDone : exitRefused;
    });
}

void runExport(const Program& program, const AuditOptions& options)
{
    const bool isCsv = options.format.empty() ? options.out.value_or("").ends_with(".csv") : options.format == "csv";
    const auto format = isCsv ? model::ExportFormat::Csv : model::ExportFormat::JsonLines;
    if (options.ledger) {
        operate::requireReadableLedger(*options.ledger);
        operate::exportLedger(std::bind_front(ledger::exportPage, *options.ledger), format, options.out, std::cout);
    } else {
        control::Client gate(program.socket());
        operate::exportLedger(std::bind_front(&control::Client::exportPage, &gate), format, options.out, std::cout);
    }
}

void addAuditExport(Program& program, CLI::App* audit)
{
    const auto options = std::make_shared<AuditOptions>();
    CLI::App* command = audit->add_subcommand("export", "Write the whole ledger as JSON Lines or CSV");
    command->add_option("--ledger", options->ledger, "The file (default: ask the running gate)")->type_name("FILE");
    command->add_option("--format", options->format, "Default: csv for an --out that ends in .csv, else jsonl")
        ->check(CLI::IsMember({"jsonl", "csv"}));
    command->add_option("--out", options->out, "A new file (default: standard output)")->type_name("FILE");
    program.onCommand(command, [&program, options] {
        runExport(program, *options);
        return exitDone;
    });
}

} // namespace

void addAuditCommands(Program& program)
{
    CLI::App* audit = program.root().add_subcommand("audit", "Check or export the ledger");
    addAuditVerify(program, audit);
    addAuditExport(program, audit);
}

} // namespace countersign::cli
