#include "Commands.h"
#include "DatabaseOptions.h"

#include "doctor/Doctor.h"
#include "operate/Inspect.h"
#include "setup/ConfigFile.h"

#include <iostream>

namespace countersign::cli {
namespace {

struct DoctorOptions {
    std::vector<std::string> folders;
    std::string config;
    bool wantsJson = false;
};

/// An option comes before a variable, and a variable before what is usual.
doctor::Whereabouts whereaboutsOf(Program& program, const DoctorOptions& options)
{
    const bool isConfigNamed = !options.config.empty() || (!environmentVariable("COUNTERSIGN_CONFIG").empty() &&
                                                           environmentVariable("COUNTERSIGN_SOCKET").empty());
    return {setup::configPath(options.config), program.socket(),
            isConfigNamed && program.root().count("--socket") == 0};
}

int runDoctor(Program& program, const DoctorOptions& options)
{
    if (std::error_code error; !options.config.empty() && !std::filesystem::exists(options.config, error) && !error) {
        throw UsageError("there is no configuration at " + options.config);
    }
    std::variant<doctor::Subject, doctor::Doubt> gate;
    runStoppably(
        [&](const std::stop_token& stop) { gate = doctor::findSubject(whereaboutsOf(program, options), stop); });
    const doctor::Report report =
        doctor::examine(gate, doctor::ownSurroundings({options.folders.begin(), options.folders.end()}));
    std::cout << (options.wantsJson ? doctor::renderJson(report)
                                    : doctor::renderText(report, operate::standardOutputStyle()));
    if (report.status() == doctor::Status::Clean) {
        return exitDone;
    }
    return report.status() == doctor::Status::Found ? exitRefused : exitUnknown;
}

} // namespace

void addDoctorCommand(Program& program)
{
    const auto options = std::make_shared<DoctorOptions>();
    CLI::App* command =
        program.root().add_subcommand("doctor", "Look for ways in which an agent can go round the gate");
    command->add_option("folder", options->folders, "Where agents work (else the working folder)")
        ->check(CLI::ExistingDirectory.description(""))
        ->type_name("FOLDER");
    command->add_option("--config", options->config, "The gate's configuration, which also serves while no gate runs")
        ->type_name("FILE");
    command->add_flag("--json", options->wantsJson, "Print the findings as JSON");
    command->footer("Run it as the user, and in the environment, that agents have. It never prints a secret.\n"
                    "Exits 0 if nothing is found; 1 on findings; 3 if only unknowns remain.");
    program.onCommand(command, [&program, options] { return runDoctor(program, *options); });
}

} // namespace countersign::cli
