#pragma once

#include "postgres/Backend.h"

#include <functional>
#include <memory>
#include <span>
#include <stop_token>

struct pg_conn;

namespace countersign::agent {

/// An error with the parts in which the gate tells an agent what was found and what to do next.
class GateError : public postgres::QueryError {
public:
    using QueryError::QueryError;

    std::string detail;
    std::string hint;
};

/// Valid only during the call that is given it.
struct Field {
    std::string_view name;
    postgres::Oid type = 0;
    std::optional<std::string_view> value;
};

/// Hears what a text brings, as it arrives. Any member may be left empty.
struct Listener {
    std::function<void(std::span<const Field>)> onRow;
    /// A statement has ended with this command tag.
    std::function<void(std::string_view)> onCompletion;
    std::function<void(std::string_view)> onNotice;
};

/// The two ways to stop waiting, which differ for a held statement.
struct Interrupts {
    /// Cancels the statement, which withdraws its request.
    std::stop_token cancel;
    /// Hangs up with a ConnectionError. The request stays for a resend.
    std::stop_token leave;
};

/// An agent's connection to the gate. Unlike postgres::Connection it keeps one row at a time, and hears notices.
/// Calls block, and throw GateError or postgres::ConnectionError.
class GateConnection {
public:
    GateConnection(std::string_view url, std::string_view application, Interrupts interrupts = {});

    /// Without parameters, `sql` may be several statements, which are then one unit of approval.
    void send(const std::string& sql, const std::vector<std::string>& parameters, const Listener& listener);

    /// The first field of the last row, or empty.
    std::string value(const std::string& sql, const std::vector<std::string>& parameters = {});

    [[nodiscard]] bool isInTransaction() const;

private:
    void start(const std::string& sql, const std::vector<std::string>& parameters);
    void receive(const Listener& listener);
    void receiveCopy(const Listener& listener);
    void awaitInput();
    void requestCancel() const;
    [[noreturn]] void throwLost() const;

    std::unique_ptr<pg_conn, void (*)(pg_conn*)> m_link;
    Interrupts m_interrupts;
};

} // namespace countersign::agent
