#pragma once

#include "ledger/LedgerError.h"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace countersign::ledger {

/// A SQLite connection. Every failure is a LedgerError that names the file.
class Database {
public:
    enum class Access {
        Read,
        Write,
        /// Reads the file as it lies, without its log or its locks, and so makes no file beside it.
        Peek
    };

    /// The file must exist.
    Database(const std::filesystem::path& file, Access access);
    static Database inMemory() { return {":memory:", Access::Write}; }

    /// Runs any number of statements.
    void execute(std::string_view sql) const;
    /// Ends the open transaction, if there is one.
    void rollBack() const noexcept;
    /// Makes the running statements fail. Any thread may call it.
    void interrupt() const;
    /// Whether the file has been deleted or renamed since it was opened.
    [[nodiscard]] bool hasMoved() const;

    [[noreturn]] void fail(std::string_view cause) const;

private:
    friend class Query;

    void check(int status) const;

    std::filesystem::path m_file;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_handle;
};

struct Blob {
    std::string_view bytes;
};

/// A prepared statement.
class Query {
public:
    Query(const Database& database, std::string_view sql);

    /// Starts again with these parameters, which must outlive the calls of next().
    template <typename... Values>
    Query& with(const Values&... values)
    {
        reset();
        int index = 0;
        (bind(++index, values), ...);
        return *this;
    }

    /// Moves to the next row; false when there is none.
    bool next();

    [[nodiscard]] std::int64_t integer(int column) const;
    [[nodiscard]] std::string bytes(int column) const;

private:
    void reset();
    void bind(int index, std::int64_t value);
    void bind(int index, const std::string& text);
    void bind(int index, Blob blob);

    const Database& m_database;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> m_statement;
};

/// Rolls back unless it is committed. Within it, a reader sees one state of the file.
class Transaction {
public:
    Transaction(const Database& database, Database::Access access);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction() { m_database.rollBack(); }

    void commit() const { m_database.execute("COMMIT"); }

private:
    const Database& m_database;
};

} // namespace countersign::ledger
