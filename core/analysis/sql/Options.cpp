#include "sql/Options.h"

#include "sql/Scanner.h"
#include "sql/Words.h"

namespace countersign::sql {

namespace {

std::string scalarText(Node value)
{
    if (value.is("TypeName")) {
        return std::string(value["names"].at(0).text());
    }
    if (value.is("Boolean") || value["boolval"]) {
        return value.flag() ? "true" : "false";
    }
    const bool isText = value.is("String") || value["sval"] || !value.text().empty();
    return isText ? std::string(value.text()) : std::to_string(value.integer());
}

} // namespace

std::string valueText(Node arguments)
{
    if (!arguments.isList()) {
        return scalarText(arguments);
    }
    std::string text;
    for (const Node argument : arguments) {
        text += (text.empty() ? "" : ", ") + scalarText(argument);
    }
    return text;
}

std::optional<bool> parseBoolean(std::string_view value)
{
    const std::string lower = lowerCase(value);
    if (Words("t tr tru true y ye yes on 1").contains(lower)) {
        return true;
    }
    return Words("f fa fal fals false n no of off 0").contains(lower) ? std::optional(false) : std::nullopt;
}

Node optionNamed(Node options, std::string_view name)
{
    Node last;
    for (const Node option : options) {
        last = option["defname"].text() == name ? option : last;
    }
    return last;
}

bool isOptionOn(Node options, std::string_view name)
{
    const Node option = optionNamed(options, name);
    return option && (!option["arg"] || parseBoolean(valueText(option["arg"])).value_or(true));
}

} // namespace countersign::sql
