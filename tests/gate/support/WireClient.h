#pragma once

#include "wire/Backend.h"

#include <memory>

struct pg_conn;

namespace countersign::test {

/// A client that libpq logs in, and that then speaks the protocol message by message, to the gate or to a server.
///
/// Replies are summed up in one line, such as `T D(1|NULL) C(SELECT 1) Z(I)`: each message's type, with the values of
/// a row, the tag of a command, the SQLSTATE of an error or a notice, and the transaction's status.
class WireClient {
public:
    /// Throws if the login fails.
    explicit WireClient(const std::string& url);

    void send(const std::vector<wire::FrontendMessage>& messages);
    void sendBytes(std::string_view bytes);
    void sendCopyData(std::string_view rows);
    void sendCopyDone();
    /// Returns once the other side has acted on it.
    void cancel();

    /// The replies up to and including the first of one of these types, or to `closed`.
    std::string receive(std::string_view lastTypes = "Z");
    std::string exchange(const std::vector<wire::FrontendMessage>& messages, std::string_view lastTypes = "Z");
    std::string query(std::string_view sql) { return exchange({wire::Query{sql}}); }
    /// The first value of a query's first row.
    std::string value(std::string_view sql);

    [[nodiscard]] const wire::Diagnostic& lastError() const { return m_lastError.value(); }
    [[nodiscard]] const wire::Diagnostic& lastNotice() const { return m_lastNotice.value(); }
    /// Every message of the last receive, whole.
    [[nodiscard]] const std::vector<std::string>& lastMessages() const { return m_lastMessages; }

private:
    std::optional<std::string> nextMessage();
    std::string summarise(wire::Frame message);

    std::unique_ptr<pg_conn, void (*)(pg_conn*)> m_connection;
    std::string m_input;
    std::vector<std::string> m_lastMessages;
    std::optional<wire::Diagnostic> m_lastError;
    std::optional<wire::Diagnostic> m_lastNotice;
};

/// Parse, Bind, Execute and Sync on the unnamed statement and portal.
std::vector<wire::FrontendMessage> extended(std::string_view sql,
                                            const std::vector<std::optional<std::string_view>>& values = {});

} // namespace countersign::test
