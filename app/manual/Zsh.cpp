#include "Formats.h"

#include "embedded/manual.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::manual {
namespace {

/// One word, on a line that continues the one before.
std::string zshLine(std::string_view word)
{
    return fmt::format(" \\\n        \"{}\"", escaped(word, "\\\"$`"));
}

/// The `:message:action` of a specification for _arguments.
std::string zshValue(const Value& value)
{
    const std::string message = ':' + escaped(value.placeholder, ":") + ':';
    switch (value.offer) {
    case Offer::Files:
        return message + "_files";
    case Offer::Folders:
        return message + "_files -/";
    case Offer::Programs:
        return ':' + message + "__countersign_program";
    case Offer::Choices:
        return fmt::format("{}({})", message, fmt::join(value.choices, " "));
    case Offer::Nothing:
        break;
    }
    return message + ' ';
}

std::string specifications(const Command& command)
{
    std::string lines;
    for (const Parameter& option : command.allOptions()) {
        for (const std::string& name : option.names) {
            lines += zshLine(fmt::format("{}{}{}[{}]{}", option.isRepeatable ? "*" : "", name,
                                         option.takesValue() ? "=" : "", escaped(option.description, "\\[]:"),
                                         option.takesValue() ? zshValue(option.value) : ""));
        }
    }
    for (const Parameter& operand : command.operands) {
        lines += zshLine((operand.isRepeatable ? "*" : "") + zshValue(operand.value));
    }
    return lines;
}

std::string zshFunction(const Command& command)
{
    std::string name = '_' + command.path;
    std::ranges::replace(name, ' ', '_');
    if (command.subcommands.empty()) {
        return fmt::format("\n{}() {{\n    _arguments -S{}\n}}\n", name, specifications(command));
    }
    std::string subcommands;
    for (const Subcommand& subcommand : command.subcommands) {
        subcommands += zshLine(subcommand.name + ':' + subcommand.description);
    }
    return fmt::format(R"(
{0}() {{
    local curcontext=$curcontext state state_descr line
    local -A opt_args
    local -a subcommands=({1}
    )
    _arguments -C{2} \
        ':command:->command' '*::argument:->arguments' && return
    case $state in
    command) _describe command subcommands ;;
    arguments) (($+functions[{0}_$line[1]])) && {0}_$line[1] ;;
    esac
}}
)",
                       name, subcommands, specifications(command));
}

} // namespace

std::string zshCompletion(const Outline& outline)
{
    std::string script(embedded::manual::zshDriver);
    for (const Command& command : outline) {
        script += zshFunction(command);
    }
    return script + "\n_countersign \"$@\"\n";
}

} // namespace countersign::manual
