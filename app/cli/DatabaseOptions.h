#pragma once

#include "Commands.h"
#include "model/Access.h"
#include "standalone/Standalone.h"

#include <optional>

namespace countersign::cli {

/// `--database` and `--rules`, with which a command goes straight to a database and needs no gate.
class DatabaseOptions {
public:
    /// `gateOption` is the command's way to name a gate's target, which cannot be used with these.
    void addDatabase(CLI::App* command, CLI::Option* gateOption);
    void addRules(CLI::App* command, CLI::Option* gateOption);

    /// Absent where the gate is meant. The variable alone chooses the database only where no gate is named.
    [[nodiscard]] std::optional<standalone::Target> target(bool isGateNamed) const;

private:
    std::optional<std::string> m_url;
    std::optional<std::string> m_rules;
};

/// Empty where it is not set.
std::string environmentVariable(const char* name);

/// Ctrl-C stops the work rather than the program, so that its twin is removed. It then throws.
void runStoppably(const std::function<void(const std::stop_token&)>& work);

int exitStatusOf(model::Verdict verdict);

} // namespace countersign::cli
