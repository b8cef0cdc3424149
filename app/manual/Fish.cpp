#include "Formats.h"

#include "embedded/manual.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace countersign::manual {
namespace {

std::string fishWord(std::string_view text)
{
    return '\'' + escaped(text, "\\'") + '\'';
}

std::string fishOffer(const Value& value)
{
    switch (value.offer) {
    case Offer::Files:
        return "--force-files";
    case Offer::Folders:
        return "--no-files -a '(__fish_complete_directories)'";
    case Offer::Programs:
        return "--force-files -a '(__fish_complete_command)'";
    case Offer::Choices:
        return fmt::format("--no-files -a '{}'", fmt::join(value.choices, " "));
    case Offer::Nothing:
        break;
    }
    return "--no-files";
}

std::string fishRules(const Command& command)
{
    const std::string start = fmt::format("complete -c countersign -n '__countersign_is_at {}'", command.path);
    std::string rules = fmt::format("\nset --global --append __countersign_commands '{}'\n", command.path);
    for (const Subcommand& subcommand : command.subcommands) {
        rules += fmt::format("{} -a {} -d {}\n", start, subcommand.name, fishWord(subcommand.description));
    }
    for (const Parameter& operand : command.operands) {
        rules += fmt::format("{} {}\n", start, fishOffer(operand.value));
    }
    for (const Parameter& option : command.allOptions()) {
        for (const std::string& name : option.names) {
            if (option.takesValue()) {
                rules += fmt::format("set --global --append __countersign_valued '{} {}'\n", command.path, name);
            }
            rules +=
                fmt::format("{} {} {}{} -d {}\n", start, name.starts_with("--") ? "-l" : "-s",
                            name.substr(name.find_first_not_of('-')),
                            option.takesValue() ? " -r " + fishOffer(option.value) : "", fishWord(option.description));
        }
    }
    return rules;
}

} // namespace

std::string fishCompletion(const Outline& outline)
{
    std::string script(embedded::manual::fishDriver);
    for (const Command& command : outline) {
        script += fishRules(command);
    }
    return script;
}

} // namespace countersign::manual
