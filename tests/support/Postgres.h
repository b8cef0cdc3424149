#pragma once

#include "postgres/Connection.h"
#include "postgres/ScratchServer.h"
#include "support/Paths.h"

namespace countersign::test {

/// This test process's server, started at first use and gone at exit. It listens on loopback, logs every statement
/// and has the roles of tests/corpus/roles.sql. COUNTERSIGN_POSTGRES_BIN chooses its version.
postgres::ScratchServer& server();

/// A fresh database on server(), owned by `migrator`, and dropped at the end of this object's life.
class Database {
public:
    enum class Content { Empty, Fixture, FixtureAndHelpers };

    explicit Database(Content content = Content::FixtureAndHelpers);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;
    ~Database();

    [[nodiscard]] const std::string& name() const { return m_name; }

    /// Logs in as `migrator`.
    [[nodiscard]] std::string url() const;
    [[nodiscard]] std::string superuserUrl() const;
    [[nodiscard]] postgres::Connection connect() const { return postgres::Connection(url()); }

    /// Runs any number of statements as `migrator`, on a connection of their own.
    void execute(std::string_view sql) const;
    /// As execute, and returns the first value of the last result. NULL reads "NULL".
    [[nodiscard]] std::string value(std::string_view sql) const;

    /// What the server has logged about this database, the statements of execute and value included.
    [[nodiscard]] std::string log() const;

private:
    std::string m_name;
};

} // namespace countersign::test
