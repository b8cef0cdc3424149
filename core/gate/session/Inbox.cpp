#include "session/Inbox.h"

#include "session/Errors.h"

namespace countersign::session {
namespace {

/// A buffer that one large message has grown past this is given back.
constexpr std::size_t retainedInboxBytes = 256UL << 10U;
constexpr std::size_t usualUnitBytes = 1024;

bool isCopyMessage(char type)
{
    return type == wire::frontend::copyData || type == wire::frontend::copyDone || type == wire::frontend::copyFail;
}

void checkMessageType(char type)
{
    using namespace wire::frontend;
    for (const char known : {query, parse, bind, describe, execute, close, flush, sync, functionCall, terminate}) {
        if (type == known) {
            return;
        }
    }
    if (!isCopyMessage(type)) {
        throw wire::ProtocolError("invalid frontend message type " + std::to_string(static_cast<unsigned char>(type)));
    }
}

} // namespace

Inbox::Inbox(const config::Limits& limits)
    : m_limits(limits)
{
}

void Inbox::receive(std::string_view bytes)
{
    m_buffer.erase(0, std::exchange(m_position, 0));
    if (m_buffer.empty() && m_buffer.capacity() > retainedInboxBytes) {
        m_buffer.shrink_to_fit();
    }
    m_receivedBytes += bytes.size();
    const auto skipped = std::min(m_bytesToSkip, bytes.size());
    m_bytesToSkip -= skipped;
    m_buffer += bytes.substr(skipped);
}

std::optional<Unit> Inbox::takeUnit()
{
    while (const auto header = m_hasTerminated ? std::nullopt : wire::peekHeader(unread())) {
        checkMessageType(header->type);
        // A client that does not wait for CopyInResponse sends its rows before its Sync.
        if (isCopyMessage(header->type) && !m_unit.empty()) {
            return finishUnit(Unit::End::Flush);
        }
        // Like the server, ignore the rest of a COPY that has failed.
        if (isCopyMessage(header->type)) {
            skip(*header);
            continue;
        }
        if (auto objection = objectionTo(*header)) {
            return refuse(*header, std::move(*objection));
        }
        if (header->size > unreadBytes()) {
            makeRoomFor(header->size);
            break;
        }
        if (header->type == wire::frontend::sync || header->type == wire::frontend::flush) {
            take(header->size);
            return finishUnit(header->type == wire::frontend::sync ? Unit::End::Sync : Unit::End::Flush);
        }
        m_hasTerminated = header->type == wire::frontend::terminate;
        if (!m_hasTerminated) {
            extendUnit(header->size);
        }
        if (header->type == wire::frontend::query) {
            return finishUnit(Unit::End::Query);
        }
    }
    return std::nullopt;
}

// Copying a large message holds up every other connection, so it arrives in one buffer, which then becomes the unit.
void Inbox::makeRoomFor(std::size_t size)
{
    if (size > retainedInboxBytes) {
        m_buffer.reserve(m_position + size + retainedInboxBytes);
    }
}

void Inbox::extendUnit(std::size_t size)
{
    ++m_unitMessages;
    if (size > retainedInboxBytes && m_position == 0 && m_unit.empty()) {
        m_unit = std::exchange(m_buffer, m_buffer.substr(size));
        m_unit.resize(size);
        return;
    }
    if (m_unit.empty()) {
        m_unit.reserve(std::min(unreadBytes(), usualUnitBytes));
    }
    m_unit += take(size).bytes;
}

std::optional<wire::Frame> Inbox::takeCopyMessage()
{
    while (const auto header = wire::peekHeader(unread())) {
        if (header->size > m_limits.messageBytes) {
            throw errors::Abort{errors::asFatal(errors::messageTooLarge(header->size, m_limits.messageBytes))};
        }
        if (header->size > unreadBytes()) {
            break;
        }
        const auto message = take(header->size);
        if (isCopyMessage(message.type())) {
            return message;
        }
        if (message.type() != wire::frontend::sync && message.type() != wire::frontend::flush) {
            throw wire::ProtocolError("unexpected message type during COPY from stdin");
        }
    }
    return std::nullopt;
}

wire::Frame Inbox::take(std::size_t size)
{
    const wire::Frame message{unread().substr(0, size)};
    m_position += message.bytes.size();
    return message;
}

void Inbox::skip(wire::Header header)
{
    m_bytesToSkip = header.size - take(header.size).bytes.size();
}

std::optional<wire::Diagnostic> Inbox::objectionTo(wire::Header header) const
{
    if (header.type == wire::frontend::functionCall) {
        return errors::fastPathRefused();
    }
    if (header.size > m_limits.messageBytes) {
        return errors::messageTooLarge(header.size, m_limits.messageBytes);
    }
    const bool extendsUnit = header.type != wire::frontend::sync && header.type != wire::frontend::flush;
    if (extendsUnit &&
        (m_unitMessages >= m_limits.pipelineMessages || m_unit.size() + header.size > m_limits.pipelineBytes)) {
        return errors::pipelineTooLong(m_limits);
    }
    return std::nullopt;
}

Unit Inbox::refuse(wire::Header header, wire::Diagnostic refusal)
{
    skip(header);
    // In mid-pipeline the client is still to send its Sync, and all until then is discarded as after any error.
    const bool awaitsReady = header.type == wire::frontend::query || header.type == wire::frontend::functionCall;
    const auto end = header.type == wire::frontend::sync ? Unit::End::Sync : Unit::End::Flush;
    return {{}, finishUnit(awaitsReady ? Unit::End::Query : end).end, std::move(refusal)};
}

Unit Inbox::finishUnit(Unit::End end)
{
    m_unitMessages = 0;
    return {std::exchange(m_unit, {}), end};
}

} // namespace countersign::session
