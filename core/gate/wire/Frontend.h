#pragma once

#include "wire/Frame.h"

#include <variant>
#include <vector>

/// The messages that a client sends once it is logged in. They view the bytes that they were decoded from.
namespace countersign::wire {

namespace frontend {
constexpr char query = 'Q';
constexpr char parse = 'P';
constexpr char bind = 'B';
constexpr char describe = 'D';
constexpr char execute = 'E';
constexpr char close = 'C';
constexpr char flush = 'H';
constexpr char sync = 'S';
constexpr char functionCall = 'F';
constexpr char copyData = 'd';
constexpr char copyDone = 'c';
constexpr char copyFail = 'f';
constexpr char password = 'p';
constexpr char terminate = 'X';
} // namespace frontend

enum class Format : std::uint16_t { Text = 0, Binary = 1 };

/// No format means text throughout, and a single one stands for all.
Format formatAt(const std::vector<Format>& formats, std::size_t index);

enum class Object : char { Statement = 'S', Portal = 'P' };

struct Query {
    std::string_view sql;
};

struct Parse {
    std::string_view name;
    std::string_view sql;
    std::vector<std::uint32_t> parameterTypes;
};

struct Bind {
    std::string_view portal;
    std::string_view statement;
    std::vector<Format> parameterFormats;
    std::vector<std::optional<std::string_view>> parameters;
    std::vector<Format> resultFormats;
};

struct Describe {
    Object object = Object::Statement;
    std::string_view name;
};

struct Execute {
    std::string_view portal;
    std::uint32_t maxRows = 0;
};

struct Close {
    Object object = Object::Statement;
    std::string_view name;
};

struct Flush {};

struct Sync {};

using FrontendMessage = std::variant<Query, Parse, Bind, Describe, Execute, Close, Flush, Sync>;

/// Throws ProtocolError for a malformed message, or one of any other type.
FrontendMessage decodeFrontend(Frame frame);

void encode(std::string& out, const FrontendMessage& message);

} // namespace countersign::wire
