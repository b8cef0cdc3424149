#include "twin/Clone.h"

#include "embedded/twin.h"
#include "sql/Quoting.h"
#include "sql/Rewriter.h"
#include "twin/CloneParts.h"
#include "twin/Diagnosis.h"

#include <fmt/format.h>

#include <sys/resource.h>

namespace countersign::twin {
namespace {

constexpr rlim_t mostBackendMemory = 2UL << 30U;

using TypeNames = std::map<postgres::Oid, std::string>;

std::string asConstant(const Parameter& parameter, const TypeNames& typeNames)
{
    const auto literal = parameter.value ? sql::quoteLiteral(*parameter.value) : "NULL";
    const auto type = typeNames.find(parameter.type);
    return type == typeNames.end() ? fmt::format("({})", literal) : fmt::format("({}::{})", literal, type->second);
}

/// Types have other numbers on the twin, so each value goes into the text with its type's name.
std::string withValues(std::string_view sql, const std::vector<Parameter>& parameters, const TypeNames& typeNames)
{
    return sql::replaceParameters(sql, [&](std::size_t number) {
        const bool isBound = number >= 1 && number <= parameters.size();
        return isBound ? asConstant(parameters[number - 1], typeNames) : fmt::format("${}", number);
    });
}

} // namespace

Clone::Clone(std::unique_ptr<Parts> parts)
    : m_parts(std::move(parts))
{
}

Clone::Clone(Clone&& other) noexcept = default;
Clone& Clone::operator=(Clone&& other) noexcept = default;
Clone::~Clone() = default;

postgres::Backend& Clone::backend()
{
    return m_parts->m_connection;
}

postgres::Connection Clone::connect() const
{
    return m_parts->connect();
}

std::string Clone::url()
{
    m_parts->m_isChanged = true;
    return m_parts->cluster().url(m_parts->m_login, m_parts->m_copy.name());
}

Outcome Clone::apply(std::string_view sql, const std::vector<Parameter>& parameters)
{
    try {
        return m_parts->apply(withValues(sql, parameters, m_parts->m_turn->source().blueprint().typeNames));
    } catch (const std::exception& error) {
        return cannotTell(cutOffReason().value_or(std::string("the twin broke off: ") + error.what()));
    }
}

std::vector<Lock> Clone::locks() const
{
    std::vector<Lock> locks;
    for (const auto& row :
         m_parts->cluster().query(embedded::twin::locks, {std::to_string(m_parts->m_processId)}).rows) {
        locks.push_back({static_cast<postgres::Oid>(std::stoul(*row[0])), *row[1], row[2] == "t"});
    }
    return locks;
}

const std::vector<Missing>& Clone::missing() const
{
    return m_parts->m_turn->source().restored().missing;
}

const WithheldPowers& Clone::withheldPowers() const
{
    return m_parts->m_turn->withheld();
}

std::optional<std::string> Clone::cutOffReason() const
{
    return m_parts->m_watchdog.reason();
}

void limitMemoryOf(int processId)
{
    // Root may lack the capability for this, in a container. The deadline then bounds the damage.
    const rlimit memory{mostBackendMemory, mostBackendMemory};
    ::prlimit(processId, RLIMIT_DATA, &memory, nullptr);
}

void adoptSettings(postgres::Backend& backend, const std::map<std::string, std::string>& settings)
{
    for (const auto& [name, value] : settings) {
        const auto key = sql::lowerCase(name);
        if (key.ends_with("_timeout") || key == "role" || key.starts_with("client_")) {
            continue;
        }
        try {
            backend.query("SELECT pg_catalog.set_config($1, $2, false)", {name, value});
        } catch (const postgres::QueryError&) {
            continue;
        }
    }
}

} // namespace countersign::twin
