#include "session/Journal.h"

#include <algorithm>

namespace countersign::session {
namespace {

constexpr std::size_t shownWrites = 50;

} // namespace

void Journal::add(const model::Statement& statement, std::string_view commandTag)
{
    if (position() < shownWrites) {
        m_written.statements.push_back(
            {statement.sql, statement.parameters, statement.statementClass, std::string(commandTag)});
    } else {
        ++m_written.omitted;
    }
}

void Journal::setSavepoint(std::string name)
{
    m_savepoints.push_back({std::move(name), position()});
}

void Journal::release(const std::string& name)
{
    if (forgetSavepointsAfter(name)) {
        m_savepoints.pop_back();
    }
}

void Journal::rollBackTo(const std::string& name)
{
    if (forgetSavepointsAfter(name)) {
        const auto kept = m_savepoints.back().position;
        m_written.statements.resize(std::min(kept, shownWrites));
        m_written.omitted = kept - m_written.statements.size();
    }
}

bool Journal::forgetSavepointsAfter(const std::string& name)
{
    const auto latest = std::find_if(m_savepoints.rbegin(), m_savepoints.rend(),
                                     [&](const Savepoint& savepoint) { return savepoint.name == name; });
    if (latest == m_savepoints.rend()) {
        return false;
    }
    m_savepoints.erase(latest.base(), m_savepoints.end());
    return true;
}

} // namespace countersign::session
