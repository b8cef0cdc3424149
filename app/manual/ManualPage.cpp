#include "Formats.h"

#include "embedded/manual.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>
#include <sstream>

namespace countersign::manual {
namespace {

std::string roff(std::string_view text)
{
    return escaped(text, "\\-");
}

/// The mark of no width keeps a line that starts with a dot or an apostrophe from being a request.
std::string prose(const std::string& text)
{
    std::string result;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        result += fmt::format("\\&{}\n", roff(line));
    }
    return text.ends_with('.') || result.empty() ? result : result.insert(result.size() - 1, ".");
}

std::string spelling(const Parameter& parameter)
{
    std::vector<std::string> words;
    if (!parameter.names.empty()) {
        words.push_back(fmt::format("\\fB{}\\fR", roff(fmt::to_string(fmt::join(parameter.names, ", ")))));
    }
    if (parameter.takesValue()) {
        words.push_back(fmt::format("\\fI{}\\fR{}", roff(parameter.value.placeholder),
                                    parameter.names.empty() && parameter.isRepeatable ? "..." : ""));
    }
    return fmt::to_string(fmt::join(words, " "));
}

std::string entries(const std::vector<Parameter>& parameters)
{
    std::string text;
    for (const Parameter& parameter : parameters) {
        text += fmt::format(".TP\n{}\n{}", spelling(parameter), prose(parameter.description));
        if (!parameter.value.choices.empty()) {
            text += prose(fmt::format("One of: {}", fmt::join(parameter.value.choices, ", ")));
        }
        if (parameter.takesValue() && !parameter.defaultValue.empty()) {
            text += prose("The default is " + parameter.defaultValue);
        }
    }
    return text;
}

std::string section(const Command& command)
{
    std::string text = ".SS " + roff(command.path);
    for (const Parameter& operand : command.operands) {
        text += operand.isRequired ? ' ' + spelling(operand) : " [" + spelling(operand) + ']';
    }
    for (const Parameter& option : command.options) {
        text += option.isRequired ? ' ' + spelling(option) : "";
    }
    text += '\n' + prose(command.description) + prose(command.footer);
    return text + entries(command.operands) + entries(command.options);
}

} // namespace

std::string manualPage(const Outline& outline)
{
    std::string page =
        fmt::format("{}.SH OPTIONS\n{}.SH COMMANDS\nA command also takes the options of those around it.\n",
                    embedded::manual::pageHead, entries(outline.front().options));
    for (const Command& command : std::span(outline).subspan(1)) {
        page += section(command);
    }
    return page.append(embedded::manual::pageTail);
}

} // namespace countersign::manual
