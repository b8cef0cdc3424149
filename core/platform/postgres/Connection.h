#pragma once

#include "postgres/Backend.h"

#include <memory>

namespace countersign::postgres {

/// A connection of one's own. Statements commit singly unless BEGIN is sent through query().
/// Once lost it stays lost, and every call throws ConnectionError. No error shows the password.
class Connection final : public Backend {
public:
    /// Takes a URL or libpq's `key=value` form. Throws ConnectionError.
    explicit Connection(std::string_view url, std::string_view applicationName = "countersign");
    Connection(Connection&& other) noexcept;
    Connection& operator=(Connection&& other) noexcept;
    ~Connection() override;

    /// Runs any number of statements, as one transaction unless they say otherwise. Returns the last one's result.
    Result executeScript(std::string_view sql);

    /// Asks the server to stop the running statement, if any. Unlike the rest, any thread may call this.
    void cancel() noexcept;

    [[nodiscard]] bool isOpen() const;
    /// The server process's id.
    [[nodiscard]] int processId() const;
    /// As in server_version_num: 150004 is 15.4.
    [[nodiscard]] int serverVersion() const;

private:
    class Link;

    Result run(std::string_view sql, const std::vector<Value>& parameters) override;

    std::unique_ptr<Link> m_link;
};

} // namespace countersign::postgres
