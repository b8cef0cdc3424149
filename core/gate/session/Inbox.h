#pragma once

#include "config/Config.h"
#include "wire/Backend.h"

namespace countersign::session {

/// Up to this size a unit is parsed sooner than it could be handed to a worker, and delays no other connection.
constexpr std::size_t inlineUnitBytes = 16UL << 10U;

/// What a client sent together: messages up to a Query, a Sync or a Flush.
struct Unit {
    enum class End { Query, Sync, Flush };

    /// The messages back to back, with the Query but without the Sync or Flush.
    std::string bytes;
    End end = End::Sync;
    /// Stands in for messages that the gate would not take. Then there are no bytes.
    std::optional<wire::Diagnostic> refusal;
};

/// Gathers a client's bytes into units, within the limits.
class Inbox {
public:
    explicit Inbox(const config::Limits& limits);

    void receive(std::string_view bytes);

    /// Throws wire::ProtocolError where the stream cannot be followed any further.
    std::optional<Unit> takeUnit();

    /// The next CopyData, CopyDone or CopyFail, valid until the next call of anything else.
    std::optional<wire::Frame> takeCopyMessage();

    /// Grows with every byte that arrives.
    [[nodiscard]] std::size_t receivedBytes() const { return m_receivedBytes; }
    [[nodiscard]] bool hasTerminated() const { return m_hasTerminated; }
    [[nodiscard]] std::size_t unreadBytes() const { return m_buffer.size() - m_position; }

private:
    [[nodiscard]] std::string_view unread() const { return std::string_view(m_buffer).substr(m_position); }
    wire::Frame take(std::size_t size);
    void makeRoomFor(std::size_t size);
    void extendUnit(std::size_t size);
    void skip(wire::Header header);
    [[nodiscard]] std::optional<wire::Diagnostic> objectionTo(wire::Header header) const;
    Unit refuse(wire::Header header, wire::Diagnostic refusal);
    Unit finishUnit(Unit::End end);

    config::Limits m_limits;
    std::string m_buffer;
    std::size_t m_position = 0;
    std::size_t m_receivedBytes = 0;
    /// What is still to come of a message that is skipped.
    std::size_t m_bytesToSkip = 0;
    std::string m_unit;
    std::size_t m_unitMessages = 0;
    bool m_hasTerminated = false;
};

} // namespace countersign::session
