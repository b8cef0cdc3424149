#include "ledger/Database.h"

#include "model/Text.h"

#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

namespace countersign::ledger {

namespace {

constexpr int busyMilliseconds = 5000;

/// A reader of a WAL database makes files beside it. Where it may not, and no writer has, the file is read as it lies.
bool isAtRestInReadOnlyFolder(const std::filesystem::path& file)
{
    std::error_code ignored;
    return ::access(file.parent_path().c_str(), W_OK) != 0 && !std::filesystem::exists(file.native() + "-wal", ignored);
}

std::string uriForReading(const std::filesystem::path& file, Database::Access access)
{
    const auto absolute = std::filesystem::absolute(file);
    std::string uri = "file://";
    for (const char c : absolute.native()) {
        uri += c == '%' || c == '?' || c == '#' ? "%" + model::toHex({&c, 1}) : std::string(1, c);
    }
    return access == Database::Access::Peek || isAtRestInReadOnlyFolder(absolute) ? uri + "?immutable=1" : uri;
}

} // namespace

Database::Database(const std::filesystem::path& file, Access access)
    : m_file(file)
    , m_handle(nullptr, &sqlite3_close)
{
    sqlite3* handle = nullptr;
    // One thread at a time uses a reader, so it is spared SQLite's lock around every row and column.
    constexpr int reading = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    const int status = access == Access::Write
                           ? sqlite3_open_v2(file.c_str(), &handle, SQLITE_OPEN_READWRITE, nullptr)
                           : sqlite3_open_v2(uriForReading(file, access).c_str(), &handle, reading, nullptr);
    m_handle.reset(handle);
    if (status == SQLITE_CANTOPEN && sqlite3_system_errno(handle) != 0) {
        fail(std::generic_category().message(sqlite3_system_errno(handle)));
    }
    check(status);
    check(sqlite3_busy_timeout(handle, busyMilliseconds));
    check(sqlite3_db_config(handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr));
}

void Database::execute(std::string_view sql) const
{
    check(sqlite3_exec(m_handle.get(), std::string(sql).c_str(), nullptr, nullptr, nullptr));
}

void Database::rollBack() const noexcept
{
    if (sqlite3_get_autocommit(m_handle.get()) == 0) {
        sqlite3_exec(m_handle.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    }
}

void Database::interrupt() const
{
    sqlite3_interrupt(m_handle.get());
}

bool Database::hasMoved() const
{
    int hasMoved = 0;
    check(sqlite3_file_control(m_handle.get(), "main", SQLITE_FCNTL_HAS_MOVED, &hasMoved));
    return hasMoved != 0;
}

void Database::fail(std::string_view cause) const
{
    throw LedgerError(fmt::format("ledger {}: {}", m_file.string(), cause));
}

void Database::check(int status) const
{
    if (status != SQLITE_OK) {
        fail(sqlite3_errmsg(m_handle.get()));
    }
}

Query::Query(const Database& database, std::string_view sql)
    : m_database(database)
    , m_statement(nullptr, &sqlite3_finalize)
{
    sqlite3_stmt* statement = nullptr;
    database.check(
        sqlite3_prepare_v2(database.m_handle.get(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr));
    m_statement.reset(statement);
}

bool Query::next()
{
    const int status = sqlite3_step(m_statement.get());
    if (status != SQLITE_ROW && status != SQLITE_DONE) {
        m_database.check(status);
    }
    return status == SQLITE_ROW;
}

std::int64_t Query::integer(int column) const
{
    return sqlite3_column_int64(m_statement.get(), column);
}

std::string Query::bytes(int column) const
{
    const auto* data = static_cast<const char*>(sqlite3_column_blob(m_statement.get(), column));
    const auto size = static_cast<std::size_t>(sqlite3_column_bytes(m_statement.get(), column));
    return data ? std::string(data, size) : std::string();
}

void Query::reset()
{
    sqlite3_reset(m_statement.get());
}

void Query::bind(int index, std::int64_t value)
{
    m_database.check(sqlite3_bind_int64(m_statement.get(), index, value));
}

void Query::bind(int index, const std::string& text)
{
    m_database.check(sqlite3_bind_text64(m_statement.get(), index, text.data(), text.size(), nullptr, SQLITE_UTF8));
}

void Query::bind(int index, Blob blob)
{
    // A null pointer would bind NULL rather than no bytes.
    const char* data = blob.bytes.empty() ? "" : blob.bytes.data();
    m_database.check(sqlite3_bind_blob64(m_statement.get(), index, data, blob.bytes.size(), nullptr));
}

Transaction::Transaction(const Database& database, Database::Access access)
    : m_database(database)
{
    database.execute(access == Database::Access::Write ? "BEGIN IMMEDIATE" : "BEGIN");
}

} // namespace countersign::ledger
