#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace countersign::postgres {

using Oid = std::uint32_t;

/// A value in PostgreSQL's text form, or NULL.
using Value = std::optional<std::string>;
using Row = std::vector<Value>;

struct Result {
    std::vector<std::string> columns;
    std::vector<Row> rows;
};

/// The server refused a statement. The connection is still usable, though its transaction may have failed.
class QueryError : public std::runtime_error {
public:
    QueryError(std::string sqlState, const std::string& message)
        : std::runtime_error(message)
        , m_sqlState(std::move(sqlState))
    {
    }

    [[nodiscard]] const std::string& sqlState() const { return m_sqlState; }

private:
    std::string m_sqlState;
};

/// The connection could not be made, or is gone.
class ConnectionError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// One server process that answers queries: a connection of the gate's own, or a client's, on loan from its session.
/// Calls block, so they belong on a worker thread. All text is UTF-8.
class Backend {
public:
    virtual ~Backend() = default;

    /// Runs exactly one statement. The server infers the parameters' types. Throws QueryError or ConnectionError.
    Result query(std::string_view sql, const std::vector<Value>& parameters = {}) { return run(sql, parameters); }

private:
    virtual Result run(std::string_view sql, const std::vector<Value>& parameters) = 0;
};

} // namespace countersign::postgres
