#pragma once

#include <iosfwd>
#include <stop_token>
#include <string>
#include <vector>

/// `countersign run`: one approval for all that a migration tool sends. See docs/migrations.md.
namespace countersign::run {

struct Options {
    std::string gateUrl;
    /// The program and its arguments, in which `{url}` stands for the URL. Not empty.
    std::vector<std::string> command;
    std::string reason;
};

/// Rehearses the tool, waits for the decision, and runs it on the target. Only that second run has this process's
/// standard output. Returns the tool's exit status where that is not 0, and otherwise 0 only if all that was asked for
/// has been committed. Throws what GateRun throws, and std::system_error if the tool cannot be started.
int runTool(const Options& options, std::ostream& progress, const std::stop_token& stop);

} // namespace countersign::run
