#include "mcp/JsonRpc.h"

namespace countersign::mcp {

Json RpcError::responseTo(const Json& id) const
{
    Json error = {{"code", static_cast<int>(m_code)}, {"message", what()}};
    if (!m_data.is_null()) {
        error["data"] = m_data;
    }
    return {{"jsonrpc", "2.0"}, {"id", id}, {"error", std::move(error)}};
}

std::optional<Message> decodeMessage(const Json& json)
{
    if (memberOf(json, "jsonrpc") != "2.0") {
        throw RpcError(RpcCode::InvalidRequest, R"(a message is an object with "jsonrpc": "2.0")");
    }
    if (!json.contains("method") && (json.contains("result") || json.contains("error"))) {
        return std::nullopt;
    }
    const Json& method = memberOf(json, "method");
    const Json& params = memberOf(json, "params");
    if (!method.is_string()) {
        throw RpcError(RpcCode::InvalidRequest, "the method must be a string");
    }
    if (json.contains("id") && idOf(json).is_null()) {
        throw RpcError(RpcCode::InvalidRequest, "the id must be a string or a whole number");
    }
    if (json.contains("id") && !params.is_null() && !params.is_object()) {
        throw RpcError(RpcCode::InvalidParams, "params must be an object");
    }
    return Message{idOf(json), method.get<std::string>(), params.is_object() ? params : Json::object()};
}

Json idOf(const Json& json)
{
    const Json& id = memberOf(json, "id");
    return id.is_string() || id.is_number_integer() ? id : Json();
}

const Json& memberOf(const Json& json, std::string_view key)
{
    static const Json absent;
    const auto found = json.find(std::string(key));
    return found == json.end() ? absent : *found;
}

Json response(const Json& id, Json result)
{
    return {{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}};
}

Json notification(std::string_view method, Json params)
{
    return {{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(params)}};
}

std::string serialize(const Json& json)
{
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace countersign::mcp
