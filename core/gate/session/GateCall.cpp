#include "session/GateCall.h"

#include <algorithm>

namespace countersign::session {
namespace {

constexpr std::size_t jsonTypeOid = 114;
constexpr std::size_t textTypeOid = 25;
/// As a length or a type modifier on the wire, in any width.
constexpr auto minusOne = static_cast<std::size_t>(-1);
constexpr std::int64_t mostCallParameters = 100;

bool hasOnlyFields(sql::Node node, std::initializer_list<std::string_view> fields)
{
    bool hasOthers = false;
    node.forEachChild(
        [&](std::string_view field, sql::Node) { hasOthers = hasOthers || std::ranges::count(fields, field) == 0; });
    return !hasOthers;
}

} // namespace

std::optional<GateCall> GateCall::recognise(const sql::Statement& statement)
{
    const auto tree = statement.tree();
    if (!tree.is("SelectStmt")) {
        return std::nullopt;
    }
    const auto target = tree["targetList"].at(0);
    const auto function = target["val"];
    if (!function.is("FuncCall")) {
        return std::nullopt;
    }
    const auto names = function["funcname"].names();
    if (names.size() != 2 || names.front() != "countersign" || tree["targetList"].size() != 1 ||
        !hasOnlyFields(tree, {"targetList"}) || !hasOnlyFields(function, {"funcname", "args"})) {
        return std::nullopt;
    }
    GateCall call{std::string(names.back()), std::string(target["name"] ? target["name"].text() : names.back())};
    for (const auto given : function["args"]) {
        const auto argument = given.is("TypeCast") ? given["arg"] : given;
        if (const auto number = argument["number"].integer(); number > 0 && number <= mostCallParameters) {
            call.arguments.emplace_back(static_cast<std::size_t>(number - 1));
        } else if (argument.is("A_Const")) {
            call.arguments.emplace_back(std::string(argument.text()));
        } else {
            return std::nullopt;
        }
    }
    return call;
}

std::string GateCall::parameterDescription() const
{
    std::size_t count = 0;
    for (const auto& argument : arguments) {
        if (const auto* index = std::get_if<std::size_t>(&argument)) {
            count = std::max(count, *index + 1);
        }
    }
    std::string message;
    {
        wire::Writer writer(message, wire::backend::parameterDescription);
        for (writer.int16(count); count > 0; --count) {
            writer.int32(textTypeOid);
        }
    }
    return message;
}

std::string GateCall::rowDescription(wire::Format format) const
{
    std::string message;
    wire::Writer(message, wire::backend::rowDescription)
        .int16(1)
        .text(column)
        .int32(0)
        .int16(0)
        .int32(jsonTypeOid)
        .int16(minusOne)
        .int32(minusOne)
        .int16(static_cast<std::size_t>(format));
    return message;
}

void GateCall::addResult(std::string& messages, std::string_view json)
{
    // Growing would copy a large value again, be it for the ReadyForQuery that follows.
    constexpr std::size_t roomForTheRest = 256;
    messages.reserve(messages.size() + json.size() + roomForTheRest);
    wire::Writer(messages, wire::backend::dataRow).int16(1).value(json);
    wire::Writer(messages, wire::backend::commandComplete).text("SELECT 1");
}

} // namespace countersign::session
