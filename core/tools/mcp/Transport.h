#pragma once

#include "mcp/JsonRpc.h"

#include <iosfwd>
#include <mutex>

namespace countersign::mcp {

inline constexpr std::size_t longestMessage = 8UL << 20U;

/// One JSON value to a line, in each direction.
class Transport {
public:
    Transport(std::istream& input, std::ostream& output);

    /// Absent at the end of the input. Throws RpcError for a line that is too long or no JSON, having skipped it.
    std::optional<Json> receive();

    /// Any thread may call this.
    void send(const Json& message);

private:
    std::optional<std::string> readLine();

    std::streambuf& m_input;
    std::ostream& m_output;
    std::mutex m_sending;
};

} // namespace countersign::mcp
