#include "Outline.h"

#include <algorithm>
#include <sstream>

namespace countersign::manual {
namespace {

Offer offerFor(const std::string& placeholder)
{
    if (placeholder == "FILE" || placeholder == "KEY") {
        return Offer::Files;
    }
    if (placeholder == "DIR" || placeholder == "FOLDER") {
        return Offer::Folders;
    }
    return placeholder == "COMMAND" ? Offer::Programs : Offer::Nothing;
}

/// CLI11 tells of a validator only in the type's name: `TEXT:{jsonl,csv}`, or `N:INT in [0 - 9]`.
Value valueOf(const CLI::Option& option, const std::string& operandName)
{
    const std::string type = option.get_type_name();
    Value value{.placeholder = operandName};
    if (operandName.empty()) {
        const bool isValidated = type.find_first_of("{[") != std::string::npos;
        value.placeholder = isValidated ? type.substr(0, type.find(':')) : type;
    }
    value.offer = offerFor(value.placeholder);
    if (const auto open = type.find('{'); open != std::string::npos) {
        std::istringstream list(type.substr(open + 1, type.find('}') - open - 1));
        for (std::string choice; std::getline(list, choice, ',');) {
            value.choices.push_back(choice);
        }
        value.offer = Offer::Choices;
    }
    return value;
}

Parameter parameterOf(const CLI::Option& option)
{
    return {.description = option.get_description(),
            .defaultValue = option.get_default_str(),
            .isRequired = option.get_required(),
            .isRepeatable = option.get_expected_max() > 1};
}

Parameter asOperand(const CLI::Option& option)
{
    Parameter operand = parameterOf(option);
    std::string name = option.get_name(true);
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
    operand.value = valueOf(option, name);
    return operand;
}

Parameter asOption(const CLI::Option& option)
{
    Parameter named = parameterOf(option);
    for (const auto& name : option.get_snames()) {
        named.names.push_back("-" + name);
    }
    for (const auto& name : option.get_lnames()) {
        named.names.push_back("--" + name);
    }
    if (option.get_items_expected_max() > 0) {
        named.value = valueOf(option, "");
    }
    return named;
}

/// CLI11 hides what is in no group.
template <typename Part>
bool isShown(const Part* part)
{
    return !part->get_group().empty();
}

void addToOutline(Outline& outline, const CLI::App& app, const std::string& path, std::vector<Parameter> inherited)
{
    Command command{.path = path, .description = app.get_description(), .footer = app.get_footer()};
    for (const CLI::Option* option : app.get_options(isShown<CLI::Option>)) {
        if (option->get_positional()) {
            command.operands.push_back(asOperand(*option));
        }
        const bool repeatsHelp = option == app.get_help_ptr() && app.get_parent() != nullptr;
        if (option->nonpositional() && !repeatsHelp) {
            command.options.push_back(asOption(*option));
            std::erase_if(inherited, [&](const auto& outer) { return outer.names == command.options.back().names; });
        }
    }
    command.inheritedOptions = std::move(inherited);

    const auto subcommands = app.get_subcommands(isShown<CLI::App>);
    for (const CLI::App* subcommand : subcommands) {
        command.subcommands.push_back({subcommand->get_name(), subcommand->get_description()});
    }
    outline.push_back(command);
    for (const CLI::App* subcommand : subcommands) {
        addToOutline(outline, *subcommand, path + ' ' + subcommand->get_name(), command.allOptions());
    }
}

} // namespace

std::vector<Parameter> Command::allOptions() const
{
    std::vector<Parameter> all = options;
    all.insert(all.end(), inheritedOptions.begin(), inheritedOptions.end());
    return all;
}

Outline outlineOf(const CLI::App& program)
{
    Outline outline;
    addToOutline(outline, program, program.get_name(), {});
    return outline;
}

} // namespace countersign::manual
