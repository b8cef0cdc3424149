#include "mcp/Rows.h"

#include "mcp/JsonRpc.h"
#include "mcp/Values.h"

#include <fmt/core.h>

#include <set>

namespace countersign::mcp {
namespace {

constexpr std::size_t shortestCutValue = 16;

} // namespace

void Rows::add(std::span<const agent::Field> row)
{
    ++m_count;
    if (m_isFull || keep(row, m_bytes)) {
        return;
    }
    m_isFull = true;
    // Part of a first row is more use than no row.
    for (std::size_t longest = m_bytes / 2; m_kept == 0 && longest >= shortestCutValue; longest /= 2) {
        m_hasCutValues = keep(row, longest);
    }
}

std::string Rows::omission() const
{
    if (!m_isFull) {
        return {};
    }
    return fmt::format("Cut to fit {} bytes: this is {} of {} rows{}.", m_bytes, m_kept, m_count,
                       m_hasCutValues ? ", with long values shortened" : "");
}

bool Rows::keep(std::span<const agent::Field> row, std::size_t longestValue)
{
    std::string object = m_kept == 0 ? "{" : ",{";
    std::set<std::string> names;
    for (const agent::Field& field : row) {
        // A join often has two columns of one name, and an object would keep only the last.
        std::string name(field.name);
        for (int copy = 2; !names.insert(name).second; ++copy) {
            name = fmt::format("{}_{}", field.name, copy);
        }
        object += fmt::format("{}{}:{}", names.size() == 1 ? "" : ",", serialize(name), valueJson(field, longestValue));
    }
    if (m_objects.size() + object.size() >= m_bytes) {
        return false;
    }
    m_objects += object + '}';
    ++m_kept;
    return true;
}

} // namespace countersign::mcp
