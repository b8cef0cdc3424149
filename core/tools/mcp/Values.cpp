#include "mcp/Values.h"

#include "mcp/JsonRpc.h"
#include "model/Text.h"

#include <algorithm>
#include <array>

namespace countersign::mcp {
namespace {

enum class Form { Text, Boolean, Number, BigInteger, Document };

struct KnownType {
    postgres::Oid scalar;
    postgres::Oid array;
    Form form;
};

constexpr auto knownTypes = std::to_array<KnownType>({
    {16, 1000, Form::Boolean},
    {19, 1003, Form::Text}, // name
    {20, 1016, Form::BigInteger},
    {21, 1005, Form::Number}, // smallint
    {23, 1007, Form::Number}, // integer
    {25, 1009, Form::Text},
    {26, 1028, Form::Number},     // oid
    {114, 199, Form::Document},   // json
    {700, 1021, Form::Number},    // real
    {701, 1022, Form::Number},    // double precision
    {1043, 1015, Form::Text},     // varchar
    {1700, 1231, Form::Text},     // numeric, which a reader would round
    {2950, 2951, Form::Text},     // uuid
    {3802, 3807, Form::Document}, // jsonb
});

/// A double, which is all that JavaScript has, holds any number of this many digits.
constexpr std::size_t exactDigits = 15;

std::string scalarJson(std::string_view text, Form form)
{
    if (form == Form::Boolean) {
        return text == "t" ? "true" : "false";
    }
    const bool isJsonAlready = form == Form::Document || (form == Form::BigInteger && text.size() <= exactDigits) ||
                               (form == Form::Number && text != "NaN" && !text.ends_with("Infinity"));
    return isJsonAlready ? std::string(text) : serialize(text);
}

std::string takeQuotedElement(std::string_view& text)
{
    std::string element;
    std::size_t index = 1;
    for (; text.at(index) != '"'; ++index) {
        index += text[index] == '\\' ? 1U : 0U;
        element += text.at(index);
    }
    text.remove_prefix(index + 1);
    return element;
}

std::string arrayJson(std::string_view text, Form form)
{
    std::string json;
    while (!text.empty()) {
        if (const auto mark = std::string_view("{,}").find(text.front()); mark != std::string_view::npos) {
            json += std::string_view("[,]")[mark];
            text.remove_prefix(1);
        } else if (text.front() == '"') {
            json += scalarJson(takeQuotedElement(text), form);
        } else {
            const std::string_view element = text.substr(0, text.find_first_of(",}"));
            json += element == "NULL" ? "null" : scalarJson(element, form);
            text.remove_prefix(element.size());
        }
    }
    return json;
}

} // namespace

std::string valueJson(const agent::Field& field, std::size_t longest)
{
    if (!field.value) {
        return "null";
    }
    const std::string_view text = *field.value;
    if (text.size() > longest) {
        return serialize(model::abbreviate(text, longest));
    }
    // An array with bounds of its own starts with those, and stays text.
    if (const auto* type = std::ranges::find(knownTypes, field.type, &KnownType::array);
        type != knownTypes.end() && text.starts_with('{')) {
        return arrayJson(text, type->form);
    }
    const auto* type = std::ranges::find(knownTypes, field.type, &KnownType::scalar);
    return scalarJson(text, type == knownTypes.end() ? Form::Text : type->form);
}

} // namespace countersign::mcp
