#pragma once

#include "model/Json.h"

/// JSON-RPC 2.0, as MCP narrows it.
namespace countersign::mcp {

using model::Json;

enum class RpcCode {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    InternalError = -32603,
    UnsupportedVersion = -32022,
};

/// A fault of the message. A tool that fails has a result instead, which the model gets to read.
class RpcError : public std::runtime_error {
public:
    RpcError(RpcCode code, const std::string& message, Json data = {})
        : std::runtime_error(message)
        , m_code(code)
        , m_data(std::move(data))
    {
    }

    /// `id` is null where it could not be read.
    [[nodiscard]] Json responseTo(const Json& id) const;

private:
    RpcCode m_code;
    Json m_data;
};

struct Message {
    /// Null for a notification.
    Json id;
    std::string method;
    /// Always an object.
    Json params;
};

/// Absent for a response, which is never answered. Throws RpcError.
std::optional<Message> decodeMessage(const Json& json);

/// Null unless the message has a string or a whole number for an id.
Json idOf(const Json& json);

/// Null if `json` is no object or lacks it.
const Json& memberOf(const Json& json, std::string_view key);

Json response(const Json& id, Json result);
Json notification(std::string_view method, Json params);

/// On one line, with U+FFFD for bytes that are not UTF-8.
std::string serialize(const Json& json);

} // namespace countersign::mcp
