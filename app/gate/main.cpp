#include "server/Gate.h"

#include <CLI/CLI.hpp>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <sys/prctl.h>

#include <iostream>

int main(int argc, char** argv)
try {
    CLI::App program("Holds risky PostgreSQL statements until an operator has signed them.", "countersign-gate");
    std::string configFile;
    program.add_option("--config", configFile, "The gate's configuration")->required()->type_name("FILE");
    program.set_version_flag("--version", COUNTERSIGN_VERSION);
    try {
        program.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? 0 : 2;
    }

    // The target's credentials are in this process, so its user's other processes may not read its memory.
    prctl(PR_SET_DUMPABLE, 0);
    spdlog::set_default_logger(spdlog::stderr_logger_mt("gate"));
    spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l: %v", spdlog::pattern_time_type::utc);
    countersign::server::runGate(configFile, COUNTERSIGN_VERSION);
    return 0;
} catch (const std::exception& error) {
    std::cerr << "countersign-gate: " << error.what() << '\n';
    return 1;
}
