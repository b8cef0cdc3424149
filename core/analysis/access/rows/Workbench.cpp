#include "access/rows/Workbench.h"

#include "postgres/Savepoint.h"

namespace countersign::access::rows {
namespace {

constexpr std::string_view noActiveTransaction = "25P01";
constexpr std::string_view changeSettings =
    "select set_config('session_replication_role', $1, true), set_config('jit', $2, true)";

} // namespace

Workbench::Workbench(postgres::Backend& backend)
    : m_backend(backend)
{
    try {
        m_backend.query("savepoint countersign_rows");
    } catch (const postgres::QueryError& error) {
        if (error.sqlState() != noActiveTransaction) {
            throw;
        }
        m_backend.query("begin");
        m_ownsTransaction = true;
    }
    try {
        m_settings =
            m_backend.query("select current_setting('session_replication_role'), current_setting('jit')").rows.at(0);
        m_backend.query(changeSettings, {"replica", "off"});
    } catch (const postgres::QueryError&) {
        rollBack();
        throw;
    }
}

Workbench::~Workbench()
{
    if (m_isOpen) {
        rollBack();
    }
}

void Workbench::rollBack() noexcept
{
    try {
        m_backend.query(m_ownsTransaction ? "rollback" : "rollback to savepoint countersign_rows");
    } catch (const std::exception&) {
        // The connection is gone, and its next user is told so.
        return;
    }
}

std::optional<postgres::Result> Workbench::attempt(std::string_view sql, const std::vector<postgres::Value>& parameters)
{
    try {
        postgres::Savepoint savepoint(m_backend);
        postgres::Result result = m_backend.query(sql, parameters);
        savepoint.keep();
        return result;
    } catch (const postgres::QueryError& error) {
        m_refusal = error.what();
        return std::nullopt;
    }
}

bool Workbench::wouldAccept(std::string_view sql)
{
    try {
        const postgres::Savepoint undone(m_backend);
        m_backend.query(sql);
        return true;
    } catch (const postgres::QueryError&) {
        return false;
    }
}

void Workbench::keep()
{
    m_backend.query(changeSettings, m_settings);
    m_backend.query(m_ownsTransaction ? "commit" : "release savepoint countersign_rows");
    m_isOpen = false;
}

} // namespace countersign::access::rows
