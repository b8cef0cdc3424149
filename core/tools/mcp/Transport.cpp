#include "mcp/Transport.h"

#include <fmt/core.h>

#include <istream>
#include <ostream>

namespace countersign::mcp {

// Reading from the buffer, since a stream would flush the one that it is tied to while another thread writes there.
Transport::Transport(std::istream& input, std::ostream& output)
    : m_input(*input.rdbuf())
    , m_output(output)
{
}

std::optional<Json> Transport::receive()
{
    while (const auto line = readLine()) {
        if (line->find_first_not_of(" \t\r") == std::string::npos) {
            continue;
        }
        try {
            return std::make_optional(model::parseJson(*line));
        } catch (const model::FormatError& error) {
            throw RpcError(RpcCode::ParseError, error.what());
        }
    }
    return std::nullopt;
}

void Transport::send(const Json& message)
{
    const std::string line = serialize(message) + '\n';
    const std::scoped_lock lock(m_sending);
    m_output << line << std::flush;
}

std::optional<std::string> Transport::readLine()
{
    constexpr int end = std::char_traits<char>::eof();
    std::string line;
    int byte = 0;
    while ((byte = m_input.sbumpc()) != end && byte != '\n') {
        if (line.size() <= longestMessage) {
            line += static_cast<char>(byte);
        }
    }
    if (line.size() > longestMessage) {
        throw RpcError(RpcCode::InvalidRequest,
                       fmt::format("the message is past the limit of {} bytes", longestMessage));
    }
    return byte == end && line.empty() ? std::nullopt : std::optional(std::move(line));
}

} // namespace countersign::mcp
