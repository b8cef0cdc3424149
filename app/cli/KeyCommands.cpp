#include "Commands.h"
#include "SignerOption.h"

#include "operate/Keys.h"
#include "report/Visible.h"

#include <iostream>

namespace countersign::cli {
namespace {

int showOperatorKey()
{
    const auto key = operate::findOperatorKey();
    if (!key) {
        throw operate::Error("you have no key yet; make one with `countersign key create`");
    }
    operate::printOperatorKey(*key, std::cout, std::cerr);
    return exitDone;
}

struct RevokeOptions {
    std::string approver;
    std::string reason;
    SignerOption signer;
};

void addRevokeCommand(Program& program, CLI::App& key)
{
    const auto options = std::make_shared<RevokeOptions>();
    CLI::App* revoke = key.add_subcommand("revoke", "Sign that an approver's keys no longer count at this gate");
    revoke->add_option("NAME", options->approver, "The approver")->required();
    revoke->add_option("--reason", options->reason, "Why; it is signed and kept");
    options->signer.addTo(revoke);
    program.onCommand(revoke, [&program, options] {
        control::Client gate(program.socket());
        const auto signer = options->signer.chosen();
        std::cout << report::visible(operate::revokeApprover(gate, options->approver, options->reason, signer)) << '\n';
        return exitDone;
    });
}

} // namespace

void addKeyCommands(Program& program)
{
    CLI::App* key = program.root().add_subcommand("key", "Show, create or change your key in the system keychain");
    program.onCommand(key, showOperatorKey);
    program.onCommand(key->add_subcommand("show", "Print your public key and how to enrol it"), showOperatorKey);
    program.onCommand(key->add_subcommand("create", "Make a key, sealed under a passphrase"), [] {
        operate::printOperatorKey(operate::createOperatorKey(), std::cout, std::cerr);
        return exitDone;
    });
    program.onCommand(key->add_subcommand("passphrase", "Seal your key under a new passphrase"), [] {
        operate::changePassphrase();
        std::cout << "The passphrase was changed.\n";
        return exitDone;
    });
    program.onCommand(key->add_subcommand("rotate", "Replace your key, at the gate and in the keychain"), [&program] {
        control::Client gate(program.socket());
        const signing::PublicKey successor = operate::rotateOperatorKey(gate);
        std::cout << "Your key is now " << successor.fingerprint() << ". Any other gate must enrol it anew.\n";
        return exitDone;
    });
    addRevokeCommand(program, *key);
}

} // namespace countersign::cli
