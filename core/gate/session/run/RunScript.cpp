#include "session/run/RunScript.h"

#include "sql/Quoting.h"
#include "wire/Frontend.h"

#include <fmt/core.h>

namespace countersign::session {
namespace {

SentStatement interlude(std::string sql, bool commits = false)
{
    return {.sql = std::move(sql), .shown = {.statementClass = model::StatementClass::Read}, .commits = commits};
}

} // namespace

RunScript::RunScript(Surroundings start)
    : m_start(std::move(start))
    , m_present(m_start)
{
}

void RunScript::add(SentUnit unit, bool startsTransaction)
{
    if (startsTransaction && !m_roles.empty() && m_roles.back() != Role::Commit) {
        append(interlude("COMMIT", true));
    }
    adopt(unit.surroundings);
    const auto offset = m_roles.size();
    for (const auto& statement : unit.statements) {
        append(statement);
    }
    for (auto& [name, value] : m_present) {
        if (const auto initial = m_start.find(name);
            unit.resetsSettings && (initial == m_start.end() || initial->second != value)) {
            value.clear();
        }
    }
    for (const auto& name : unit.setsSettings) {
        m_present[name].clear();
    }
    m_parts.push_back({std::move(unit), offset});
}

void RunScript::adopt(const Surroundings& wanted)
{
    for (const auto& [name, value] : m_present) {
        if (!wanted.contains(name)) {
            append(interlude("RESET " + sql::quoteIdentifier(name)));
        }
    }
    for (const auto& [name, value] : wanted) {
        if (m_present[name] != value) {
            append(interlude(fmt::format("SET {} TO {}", sql::quoteIdentifier(name), value)));
        }
    }
    m_present = wanted;
}

void RunScript::append(const SentStatement& statement)
{
    wire::encode(m_messages, wire::Parse{.sql = statement.sql, .parameterTypes = statement.types});
    wire::encode(m_messages, wire::Bind{.parameters = {statement.values.begin(), statement.values.end()}});
    wire::encode(m_messages, wire::Execute{});
    const auto role = statement.shown.statementClass == model::StatementClass::Read ? Role::Read : Role::Write;
    m_roles.push_back(statement.commits ? Role::Commit : role);
}

Unit RunScript::asPipeline() const
{
    return {.bytes = m_messages, .end = Unit::End::Sync};
}

std::optional<std::size_t> RunScript::nextWriteBeforeCommit(std::size_t place) const
{
    for (; place < m_roles.size() && m_roles[place] != Role::Commit; ++place) {
        if (m_roles[place] == Role::Write) {
            return place;
        }
    }
    return std::nullopt;
}

} // namespace countersign::session
