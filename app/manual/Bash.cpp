#include "Formats.h"

#include "embedded/manual.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::manual {
namespace {

/// The words themselves, or the option with which compgen finds them.
std::string bashOffer(const Value& value)
{
    switch (value.offer) {
    case Offer::Files:
        return "-f";
    case Offer::Folders:
        return "-d";
    case Offer::Programs:
        return "-c";
    case Offer::Choices:
    case Offer::Nothing:
        break;
    }
    return fmt::to_string(fmt::join(value.choices, " "));
}

std::string commandCase(const Command& command)
{
    std::vector<std::string> subcommands;
    std::ranges::transform(command.subcommands, std::back_inserter(subcommands), &Subcommand::name);
    std::vector<std::string> options;
    std::vector<std::string> valued;
    for (const Parameter& option : command.allOptions()) {
        options.insert(options.end(), option.names.begin(), option.names.end());
        if (option.takesValue()) {
            valued.insert(valued.end(), option.names.begin(), option.names.end());
        }
    }
    return fmt::format("    '{}') commands='{}' options='{}' valued='{}' operands='{}' ;;\n", command.path,
                       fmt::join(subcommands, " "), fmt::join(options, " "), fmt::join(valued, " "),
                       command.operands.empty() ? "" : bashOffer(command.operands.back().value));
}

std::string optionCases(const Command& command)
{
    std::string cases;
    for (const Parameter& option : command.allOptions()) {
        for (const std::string& name : option.names) {
            if (option.value.offer != Offer::Nothing) {
                cases += fmt::format("    '{} {}') takes='{}' ;;\n", command.path, name, bashOffer(option.value));
            }
        }
    }
    return cases;
}

} // namespace

std::string bashCompletion(const Outline& outline)
{
    std::string commands;
    std::string options;
    for (const Command& command : outline) {
        commands += commandCase(command);
        options += optionCases(command);
    }
    return fmt::format("{}\n_countersign_command() {{\n    case $1 in\n{}    esac\n}}\n"
                       "\n_countersign_option() {{\n    case $1 in\n{}    *) takes='' ;;\n    esac\n}}\n",
                       embedded::manual::bashDriver, commands, options);
}

} // namespace countersign::manual
