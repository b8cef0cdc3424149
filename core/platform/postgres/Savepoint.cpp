#include "postgres/Savepoint.h"

#include <atomic>

namespace countersign::postgres {
namespace {

std::string freshSavepointName()
{
    static std::atomic<std::uint64_t> count = 0;
    return "countersign_" + std::to_string(++count);
}

} // namespace

Savepoint::Savepoint(Backend& backend)
    : m_backend(backend)
    , m_name(freshSavepointName())
{
    m_backend.query("SAVEPOINT " + m_name);
}

Savepoint::~Savepoint()
{
    if (!m_isOpen) {
        return;
    }
    try {
        m_backend.query("ROLLBACK TO SAVEPOINT " + m_name);
        m_backend.query("RELEASE SAVEPOINT " + m_name);
    } catch (const std::exception&) {
        // The connection is gone or its transaction has failed. Nothing can commit, and the next query says so.
        return;
    }
}

void Savepoint::keep()
{
    m_backend.query("RELEASE SAVEPOINT " + m_name);
    m_isOpen = false;
}

} // namespace countersign::postgres
