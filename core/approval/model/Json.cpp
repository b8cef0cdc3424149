#include "model/Json.h"

#include "model/Text.h"

#include <set>

namespace countersign::model {
namespace {

constexpr std::size_t maxJsonDepth = 32;
constexpr const char* rawBytesKey = "raw_bytes";

/// Refuses what two parsers could read differently, and nesting that would exhaust the stack of a recursive walk.
class StrictSyntax final : public nlohmann::json_sax<Json> {
public:
    bool null() override { return true; }
    bool boolean(bool) override { return true; }
    bool number_integer(number_integer_t) override { return true; }
    bool number_unsigned(number_unsigned_t) override { return true; }
    bool number_float(number_float_t, const string_t&) override { return true; }
    bool string(string_t&) override { return true; }
    bool binary(binary_t&) override { return true; }
    bool start_object(std::size_t) override { return enter(); }
    bool end_object() override { return leave(); }
    bool start_array(std::size_t) override { return enter(); }
    bool end_array() override { return leave(); }

    bool key(string_t& name) override
    {
        if (!m_keysByDepth.back().insert(name).second) {
            throw FormatError(abbreviate(name, 40) + ": given twice");
        }
        return true;
    }

    bool parse_error(std::size_t position, const std::string&, const Json::exception&) override
    {
        throw FormatError("not valid JSON at byte " + std::to_string(position));
    }

private:
    bool enter()
    {
        if (m_keysByDepth.size() == maxJsonDepth) {
            throw FormatError("nested too deeply");
        }
        m_keysByDepth.emplace_back();
        return true;
    }

    bool leave()
    {
        m_keysByDepth.pop_back();
        return true;
    }

    std::vector<std::set<std::string>> m_keysByDepth;
};

void wrapRawBytes(Json& json)
{
    if (json.is_structured()) {
        std::for_each(json.begin(), json.end(), wrapRawBytes);
    } else if (json.is_string() && !isUtf8(json.get_ref<const std::string&>())) {
        json = Json{{rawBytesKey, toHex(json.get_ref<const std::string&>())}};
    }
}

void unwrapRawBytes(Json& json)
{
    if (json.size() == 1 && json.contains(rawBytesKey) && json.front().is_string()) {
        // Good text must be spelled out, or it could hide from someone who reads the document itself.
        if (const auto bytes = fromHex(json.front().get_ref<const std::string&>()); bytes && !isUtf8(*bytes)) {
            json = *bytes;
        }
    } else if (json.is_structured()) {
        std::for_each(json.begin(), json.end(), unwrapRawBytes);
    }
}

} // namespace

Json parseJson(std::string_view text)
{
    // nlohmann takes a zero byte for the end, and would ignore what follows it.
    if (text.find('\0') != std::string_view::npos) {
        throw FormatError("not valid JSON: it holds a zero byte");
    }
    StrictSyntax syntax;
    Json::sax_parse(text, &syntax);
    Json json = Json::parse(text);
    unwrapRawBytes(json);
    return json;
}

std::string dumpJson(Json json, int indent)
{
    wrapRawBytes(json);
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace countersign::model
