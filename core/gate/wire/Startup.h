#pragma once

#include "wire/Frame.h"

#include <variant>
#include <vector>

/// The packets that open a connection. They have a length but no type byte.
namespace countersign::wire {

struct SslRequest {};

struct GssEncRequest {};

struct CancelKey {
    std::uint32_t processId = 0;
    std::uint32_t secret = 0;

    auto operator<=>(const CancelKey&) const = default;
};

struct CancelRequest {
    CancelKey key;
};

using Parameters = std::vector<std::pair<std::string, std::string>>;

struct StartupMessage {
    std::uint16_t majorVersion = 3;
    std::uint16_t minorVersion = 0;
    Parameters parameters;
};

using StartupPacket = std::variant<SslRequest, GssEncRequest, CancelRequest, StartupMessage>;

/// Takes one packet off the front of `bytes`, once it has arrived whole.
std::optional<StartupPacket> takeStartupPacket(std::string& bytes);

/// The settings in an `options` parameter: `-c name=value`, `-cname=value` and `--name=value`.
/// Any other switch is a ProtocolError, since the gate cannot tell what it would do.
Parameters parseOptions(std::string_view options);

std::string formatOptions(const Parameters& settings);

} // namespace countersign::wire
