#pragma once

#include <CLI/CLI.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace countersign::manual {

/// What a shell can offer for a value.
enum class Offer : std::uint8_t { Nothing, Choices, Files, Folders, Programs };

struct Value {
    /// Such as `FILE`. Empty for a flag.
    std::string placeholder;
    Offer offer = Offer::Nothing;
    std::vector<std::string> choices;
};

/// An option, or an operand if it has no names.
struct Parameter {
    /// With their dashes.
    std::vector<std::string> names;
    std::string description;
    Value value;
    std::string defaultValue;
    bool isRequired = false;
    bool isRepeatable = false;

    [[nodiscard]] bool takesValue() const { return !value.placeholder.empty(); }
};

struct Subcommand {
    std::string name;
    std::string description;
};

struct Command {
    /// Such as `countersign agent add`.
    std::string path;
    std::string description;
    std::string footer;
    std::vector<Subcommand> subcommands;
    std::vector<Parameter> operands;
    std::vector<Parameter> options;
    /// Those of the commands around it, which it takes too.
    std::vector<Parameter> inheritedOptions;

    [[nodiscard]] std::vector<Parameter> allOptions() const;
};

/// The program itself, then every command, each before its own.
using Outline = std::vector<Command>;

Outline outlineOf(const CLI::App& program);

} // namespace countersign::manual
