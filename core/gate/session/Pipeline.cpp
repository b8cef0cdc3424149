#include "session/Pipeline.h"

namespace countersign::session {
namespace {

using Route = Handling::Route;
namespace backend = wire::backend;
namespace frontend = wire::frontend;

/// No server can parse this, so it fails without running anything, and says in the target's log what it was for.
constexpr std::string_view failingStatement = "countersign did not let a statement through";

bool endsWithReady(char request)
{
    return request == frontend::query || request == frontend::sync;
}

bool isCompletion(char reply)
{
    return reply == backend::commandComplete || reply == backend::portalSuspended;
}

bool isLastReply(char request, char reply)
{
    if (endsWithReady(request)) {
        return reply == backend::readyForQuery;
    }
    switch (reply) {
    case backend::errorResponse:
    case backend::parseComplete:
    case backend::bindComplete:
    case backend::closeComplete:
    case backend::rowDescription:
    case backend::noData:
    case backend::emptyQueryResponse:
        return true;
    default:
        return isCompletion(reply);
    }
}

} // namespace

Pipeline::Pipeline(std::string ownName, ServerParameters parameters)
    : m_ownName(std::move(ownName))
    , m_parameters(std::move(parameters))
    , m_isReadOnlyByDefault(parameter(readOnlyDefault) == "on")
{
}

void Pipeline::send(std::string_view encodedMessage, Handling handling)
{
    if (!m_isSkipping) {
        m_toServer += encodedMessage;
        expect(encodedMessage.front(), std::move(handling));
    }
}

void Pipeline::send(const wire::FrontendMessage& message, Handling handling)
{
    if (!m_isSkipping) {
        const auto start = m_toServer.size();
        wire::encode(m_toServer, message);
        expect(m_toServer[start], std::move(handling));
    }
}

void Pipeline::sendWithSync(std::string_view encodedMessages, Handling handling)
{
    m_isSkipping = false;
    m_toServer += encodedMessages;
    send(wire::Sync{}, std::move(handling));
}

void Pipeline::expect(char request, Handling handling)
{
    m_expected.push_back({request, std::move(handling)});
    m_needsSync = m_needsFlush = !endsWithReady(request);
}

void Pipeline::inject(std::string_view sql, std::function<void(bool)> answered)
{
    // An error skips the closing of what came before it, so the names may still be taken.
    closeOwn(wire::Object::Portal);
    closeOwn(wire::Object::Statement);
    send(wire::Parse{m_ownName, sql}, {Route::Swallow});
    send(wire::Bind{m_ownName, m_ownName}, {Route::Swallow});
    send(wire::Execute{m_ownName}, {Route::Swallow, {}, std::move(answered)});
    closeOwn(wire::Object::Portal);
    closeOwn(wire::Object::Statement);
}

void Pipeline::closeOwn(wire::Object object)
{
    send(wire::Close{object, m_ownName}, {Route::Swallow});
}

void Pipeline::makeUp(std::string reply, std::function<void(bool)> answered)
{
    if (!m_isSkipping) {
        m_expected.push_back({0, {Route::Forward, {}, std::move(answered)}, std::move(reply)});
        deliverMadeUp();
    }
}

void Pipeline::fail(wire::Diagnostic error, bool dropsUnnamedStatement)
{
    auto substitute = [this, error = std::move(error)](wire::Frame reply) {
        if (reply.type() == backend::errorResponse) {
            reportFailure(error, false);
        }
        return true;
    };
    send(wire::Parse{dropsUnnamedStatement ? std::string_view() : m_ownName, failingStatement},
         {Route::Swallow, std::move(substitute)});
}

void Pipeline::sync()
{
    if (std::exchange(m_isSkipping, false) || m_needsSync) {
        send(wire::Sync{}, {Route::Swallow});
    }
}

void Pipeline::flush()
{
    if (std::exchange(m_needsFlush, false)) {
        wire::encode(m_toServer, wire::Flush{});
    }
}

void Pipeline::keepAlive()
{
    if (isDrained()) {
        send(wire::Sync{}, {Route::Swallow});
    }
}

void Pipeline::sendCopy(wire::Frame message)
{
    m_toServer += message.bytes;
    if (message.type() != frontend::copyData) {
        m_isCopyingIn = false;
        m_needsFlush = m_expected.front().request == frontend::execute;
    }
}

void Pipeline::receive(std::string_view bytes)
{
    if (m_partialReply.empty()) {
        m_partialReply = consume(bytes);
    } else {
        m_partialReply += bytes;
        m_partialReply.erase(0, m_partialReply.size() - consume(m_partialReply).size());
    }
}

std::string_view Pipeline::consume(std::string_view bytes)
{
    while (true) {
        bytes = relayRows(bytes);
        const auto header = wire::peekHeader(bytes);
        if (!header || header->size > bytes.size()) {
            return bytes;
        }
        dispatch({bytes.substr(0, header->size)});
        bytes.remove_prefix(header->size);
    }
}

std::string_view Pipeline::relayRows(std::string_view bytes)
{
    auto end = m_unrelayed;
    while (end < bytes.size() && relaysUnread(bytes[end])) {
        const auto header = wire::peekHeader(bytes.substr(end));
        if (!header) {
            break;
        }
        end += header->size;
    }
    const auto rows = bytes.substr(0, end);
    if (!rows.empty()) {
        tell(rows);
    }
    m_unrelayed = end - rows.size();
    return bytes.substr(rows.size());
}

bool Pipeline::relaysUnread(char type) const
{
    return (type == backend::dataRow || type == backend::copyData) && !isDrained() &&
           m_expected.front().handling.route != Route::Swallow;
}

void Pipeline::dispatch(wire::Frame reply)
{
    const char type = reply.type();
    if (type == backend::parameterStatus) {
        const auto [name, value] = wire::ParameterStatus::decode(reply);
        m_parameters.insert_or_assign(std::string(name), std::string(value));
        m_isReadOnlyByDefault = parameter(readOnlyDefault) == "on";
        m_haveParametersChanged = true;
        return;
    }
    const bool isError = type == backend::errorResponse;
    m_isDoomed = m_isDoomed || (isError && (isDrained() || wire::Diagnostic::decode(reply).isFatal()));
    if (m_isDoomed || type == backend::notificationResponse || (type == backend::noticeResponse && isDrained())) {
        m_toClient += reply.bytes;
        return;
    }
    if (isDrained()) {
        throw wire::ProtocolError("the target sent a reply that nothing had asked for");
    }

    auto& expected = m_expected.front();
    expected.hasFailed = expected.hasFailed || isError;
    m_isCopyingIn = type == backend::copyInResponse || (m_isCopyingIn && !isError);
    if (type == backend::readyForQuery) {
        m_status = static_cast<wire::TransactionStatus>(wire::Reader(reply.body()).byte());
    } else if (!expected.handling.intercept || !expected.handling.intercept(reply)) {
        route(reply, expected);
    }
    if (isLastReply(expected.request, type)) {
        finishFront();
    }
}

void Pipeline::route(wire::Frame reply, const Expected& expected)
{
    const auto route = expected.handling.route;
    if (reply.type() == backend::errorResponse) {
        reportFailure(wire::Diagnostic::decode(reply), route != Route::Swallow);
    } else if (route == Route::Withhold && isCompletion(reply.type())) {
        releaseCompletion();
        m_withheld = reply.bytes;
    } else if (route != Route::Swallow) {
        tell(reply.bytes);
    }
}

void Pipeline::reportFailure(wire::Diagnostic error, bool followsCompletion)
{
    if (!followsCompletion) {
        m_withheld.clear();
    }
    if (!m_failure) {
        releaseCompletion();
        error.encode(m_toClient);
        m_failure = std::move(error);
    }
}

void Pipeline::finishFront()
{
    const auto finished = std::move(m_expected.front());
    m_expected.pop_front();
    if (finished.hasFailed && !endsWithReady(finished.request)) {
        skipToSync();
    }
    if (finished.handling.answered) {
        finished.handling.answered(!finished.hasFailed);
    }
    deliverMadeUp();
}

void Pipeline::skipToSync()
{
    while (!isDrained() && m_expected.front().request != frontend::sync) {
        m_expected.pop_front();
    }
    m_isSkipping = isDrained();
}

void Pipeline::deliverMadeUp()
{
    for (; !isDrained() && m_expected.front().request == 0; m_expected.pop_front()) {
        releaseCompletion();
        auto& reply = m_expected.front().madeUp;
        if (m_toClient.empty() && reply.size() > m_toClient.capacity()) {
            m_toClient = std::move(reply);
        } else {
            m_toClient += reply;
        }
        if (const auto& answered = m_expected.front().handling.answered) {
            answered(true);
        }
    }
}

void Pipeline::tell(std::string_view encodedMessage)
{
    releaseCompletion();
    m_toClient += encodedMessage;
}

void Pipeline::remark(const wire::Diagnostic& diagnostic)
{
    // In the middle of a row, it would be taken for a part of the row.
    if (m_unrelayed == 0) {
        diagnostic.encode(m_toClient);
    }
}

void Pipeline::releaseCompletion()
{
    m_toClient += m_withheld;
    m_withheld.clear();
}

void Pipeline::announceReady()
{
    releaseCompletion();
    if (std::exchange(m_haveParametersChanged, false)) {
        for (const auto& [name, real] : m_parameters) {
            const auto masked = m_masks.find(name);
            const auto& value = masked == m_masks.end() ? real : masked->second;
            if (const auto known = m_announced.find(name); known == m_announced.end() || known->second != value) {
                m_announced.insert_or_assign(name, value);
                wire::ParameterStatus{name, value}.encode(m_toClient);
            }
        }
    }
    wire::encodeReadyForQuery(m_toClient, m_status);
    m_failure.reset();
}

void Pipeline::mask(const std::string& name, std::string value)
{
    m_masks.insert_or_assign(name, std::move(value));
    m_haveParametersChanged = true;
}

std::string_view Pipeline::parameter(std::string_view name) const
{
    const auto found = m_parameters.find(name);
    return found == m_parameters.end() ? std::string_view() : found->second;
}

} // namespace countersign::session
