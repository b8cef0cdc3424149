#include "Preparation.h"
#include "SetupGroup.h"
#include "TargetArguments.h"
#include "model/Names.h"
#include "report/Visible.h"
#include "setup/Accounts.h"
#include "setup/ConfigFile.h"
#include "setup/Enrolment.h"
#include "setup/Error.h"
#include "setup/FirstKey.h"
#include "setup/GateProcess.h"
#include "setup/Guidance.h"
#include "setup/Interruption.h"
#include "setup/Sudo.h"
#include "setup/SystemGate.h"

#include <fmt/core.h>

#include <iostream>

#include <unistd.h>

namespace countersign::cli {
namespace {

struct InitArguments {
    std::string config;
    TargetArguments target;
    setup::InitOptions options;
    std::string approver;
    std::string key;
    std::string operatorName;
    bool isStartSkipped = false;
    bool isConsoleSkipped = false;
    bool isSystem = false;
    /// The operator's own process goes on from where this one ends.
    bool isPrivilegedHalf = false;
};

class Init {
public:
    explicit Init(InitArguments arguments)
        : m_arguments(std::move(arguments))
        , m_options(m_arguments.options)
        , m_approver(m_arguments.approver.empty() ? setup::sudoCaller().value_or(setup::ownLoginName())
                                                  : m_arguments.approver)
    {
        if (!m_arguments.key.empty()) {
            m_options.approver = {.name = m_approver, .key = setup::readPublicKey(m_arguments.key)};
        }
    }

    int run()
    {
        if (!m_arguments.isSystem) {
            return setUpForUser();
        }
        return os::isRoot() ? setUpAsRoot() : setUpThroughSudo();
    }

private:
    using Enrol = std::function<void(const signing::PublicKey&)>;

    int setUpForUser()
    {
        m_options.configFile = setup::newConfigPath(m_arguments.config);
        setup::requireNoGateAt(m_options.configFile);
        const auto installation = install();
        std::optional<pid_t> gate;
        if (!m_arguments.isStartSkipped) {
            gate = setup::startGate(m_options.configFile, setup::Lifetime::Background)->id();
        }
        std::cout << setup::describeUsersGate(m_options.configFile, installation.config, gate);
        return finishHere(installation);
    }

    int setUpAsRoot()
    {
        const auto person = operatorAccount();
        const auto accounts = setup::ensureSystemAccounts();
        m_options = setup::inSystemFolders(m_options, accounts);
        const auto installation = install();
        const bool hasJoined = person && setup::makeOperator(*person, accounts);
        if (hasJoined) {
            std::cout << fmt::format("Added {} to the group {}, which may open the control socket.\n",
                                     report::visible(person->name), setup::operatorsGroupName);
        }
        const bool starts = !m_arguments.isStartSkipped && setup::hasServiceManager();
        if (starts) {
            setup::startGateService(installation.config);
        }
        std::cout << setup::describeSystemGate(starts);
        if (m_arguments.isPrivilegedHalf) {
            std::cout << setup::describeFirstApproval(installation.agentUrl, m_options.target.mode);
            return exitDone;
        }
        if (hasJoined) {
            std::cout << setup::describeNewLogin();
        }
        return finishHere(installation);
    }

    int setUpThroughSudo()
    try {
        const setup::Sudo sudo;
        readTarget();
        const std::string url = setup::usableUrl(m_options.target.url);
        settleAuthority(url);
        // Ctrl-C must not keep sudo from forgetting the password.
        const setup::InterruptionGuard guard;
        if (sudo.run(privilegedHalf(), url + '\n') != exitDone) {
            return exitRefused;
        }
        settleKey(control::installedSocket, [&](const signing::PublicKey& key) {
            const std::string config(control::installedConfigFile);
            if (sudo.run({"approver", "add", "--config", config, m_approver, key.toOpenSsh()}) != exitDone) {
                throw setup::Error("sudo failed");
            }
        });
        std::cout << (setup::awaitsNewLogin() ? setup::describeNewLogin() : "") << setup::recommendDoctor();
        return exitDone;
    } catch (const setup::Interrupted&) {
        std::cout << setup::describeEnrolment(true);
        return exitRefused;
    }

    void readTarget()
    {
        m_options.target = m_arguments.target.read(
            preparer(m_arguments.isStartSkipped ? setup::TwinTrial::Skip : setup::TwinTrial::Build));
    }

    setup::Installation install()
    {
        readTarget();
        auto installation = setup::initialize(m_options);
        std::cout << setup::describeInstallation(m_options.configFile, installation) << std::flush;
        return installation;
    }

    int finishHere(const setup::Installation& installation)
    {
        settleKey(installation.config.controlSocket, [this](const signing::PublicKey& key) {
            setup::addApprover(m_options.configFile, m_approver, key);
            setup::reloadGate(m_options.configFile);
            tellEnrolled(key);
        });
        std::cout << setup::describeFirstApproval(installation.agentUrl, m_options.target.mode)
                  << setup::recommendDoctor();
        return exitDone;
    }

    /// The gate stands by now, so what fails here is only reported.
    void settleKey(const std::filesystem::path& socket, const Enrol& enrol) const
    {
        if (m_options.approver) {
            tellEnrolled(m_options.approver->key);
            return;
        }
        try {
            if (canAskForKey()) {
                setup::FirstKey firstKey(firstRunConsole(socket));
                if (const auto key = firstKey.ask()) {
                    enrol(*key);
                    firstKey.openConsole();
                    return;
                }
            }
        } catch (const std::runtime_error& error) {
            std::cout << "That did not work: " << report::visibleBlock(error.what()) << '\n';
        }
        std::cout << setup::describeEnrolment(m_arguments.isSystem);
    }

    /// Under sudo, the keychain and the display at hand are not root's to use.
    [[nodiscard]] bool canAskForKey() const
    {
        return hasTerminal() && ::isatty(STDOUT_FILENO) != 0 && !m_arguments.isStartSkipped && !setup::sudoCaller();
    }

    [[nodiscard]] std::optional<os::Command> firstRunConsole(const std::filesystem::path& socket) const
    {
        if (m_arguments.isConsoleSkipped || !hasDisplay()) {
            return std::nullopt;
        }
        const os::Command console{.program = setup::companionProgram("countersign-console"),
                                  .arguments = {"--first-run", "--socket", socket}};
        return m_arguments.isSystem ? setup::withOperatorsGroup(console) : console;
    }

    void tellEnrolled(const signing::PublicKey& key) const
    {
        std::cout << fmt::format("\nEnrolled {} for {}.\n", key.fingerprint(), report::visible(m_approver));
    }

    [[nodiscard]] std::optional<os::User> operatorAccount() const
    {
        const auto name = m_arguments.operatorName.empty() ? setup::sudoCaller() : m_arguments.operatorName;
        auto user = name ? os::findUser(*name) : std::nullopt;
        if (name && !user) {
            throw setup::Error(fmt::format("this machine has no user `{}` to make an operator", *name));
        }
        return user;
    }

    /// Root's half has no terminal to ask, so it gets the answer as a fingerprint.
    void settleAuthority(const std::string& url)
    {
        setup::TrustOptions& trust = m_options.target.trust;
        setup::TrustOptions asking = trust;
        asking.confirm = [&trust](const setup::PresentedAuthority& authority) {
            const bool isTrusted = trust.confirm && trust.confirm(authority);
            trust.fingerprint = isTrusted ? authority.fingerprint : "";
            return isTrusted;
        };
        setup::establishTrust(url, asking);
    }

    [[nodiscard]] std::vector<std::string> privilegedHalf() const
    {
        const setup::TargetOptions& target = m_options.target;
        std::vector<std::string> words = {"init", "--system", "--privileged-half"};
        const auto pass = [&words](const char* option, const std::string& value) {
            if (!value.empty()) {
                words.push_back(std::string(option) + '=' + value);
            }
        };
        pass("--operator", m_arguments.operatorName.empty() ? setup::ownLoginName() : m_arguments.operatorName);
        pass("--target", target.name);
        pass("--environment", target.environment);
        pass("--mode", std::string(model::nameOf(target.mode)));
        pass("--ca-file", target.trust.caFile);
        pass("--fingerprint", target.trust.fingerprint);
        pass("--agent", m_options.agent);
        pass("--listen", m_options.listen);
        if (m_options.approver) {
            pass("--approver", m_approver);
            pass("--key", m_options.approver->key.toOpenSsh());
        }
        if (m_arguments.isStartSkipped) {
            words.emplace_back("--no-start");
        }
        return words;
    }

    InitArguments m_arguments;
    setup::InitOptions m_options;
    std::string m_approver;
};

} // namespace

void addInitCommand(Program& program)
{
    const auto values = std::make_shared<InitArguments>();
    CLI::App& init = *program.root().add_subcommand("init", "Set up a gate in front of a database, and enrol your key");
    CLI::Option* config =
        init.add_option("--config", values->config,
                        "The gate's configuration (else COUNTERSIGN_CONFIG, else ~/.config/countersign/gate.toml)")
            ->type_name("FILE");
    CLI::Option* system =
        init.add_flag("--system", values->isSystem, "Run the gate as its own user, out of the agent's reach; uses sudo")
            ->excludes(config);
    init.add_option("--operator", values->operatorName, "Who may open the installed gate's socket (else you)")
        ->type_name("USER")
        ->needs(system);
    init.add_flag("--privileged-half", values->isPrivilegedHalf)->needs(system)->group("");
    values->target.addTo(init);
    init.add_option("--target", values->target.name(), "What agents call the database")->capture_default_str();
    init.add_option("--agent", values->options.agent, "The first agent's name")->capture_default_str();
    init.add_option("--listen", values->options.listen, "Where agents connect (else 127.0.0.1:6544, or a free port)")
        ->type_name("ADDRESS:PORT");
    init.add_option("--approver", values->approver, "Whose key is enrolled (else your login name)")->type_name("NAME");
    init.add_option("--key", values->key, "Enrol this public key, and ask for none")->type_name("FILE");
    init.add_flag("--no-console", values->isConsoleSkipped, "Stay in the terminal even with a display");
    init.add_flag("--no-start", values->isStartSkipped, "Only write the files: start no gate, twin or console");

    program.onCommand(&init, [&program, values] {
        if (program.root().count("--socket") > 0) {
            if (values->isSystem) {
                throw UsageError("--system excludes --socket: the installed gate's socket has a fixed place");
            }
            values->options.controlSocket = program.socket();
        }
        return Init(*values).run();
    });
}

} // namespace countersign::cli
