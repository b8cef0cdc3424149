#include "access/probe/Edits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::access {

std::string Edit::statement(const Specimen& specimen) const
{
    std::vector<std::string> assignments;
    for (const auto place : set) {
        assignments.push_back(specimen.columnList({place}) + " = " + literalOf(intended[place]));
    }
    return fmt::format("UPDATE {} SET {}", specimen.name.sql(), fmt::join(assignments, ", "));
}

Edits::Edits(const Probe& probe)
    : m_specimen(probe.specimen)
{
    const auto privileged = probe.privilegedColumns();
    const auto isPrivileged = [&](std::size_t place) { return std::ranges::binary_search(privileged, place); };
    for (const auto place : m_specimen.allPlaces()) {
        const auto& column = m_specimen.columns[place];
        if (!column.isWritable || !(isPrivileged(place) || (probe.grantsColumn(place) && !column.isSerial))) {
            continue;
        }
        m_columns.push_back(place);
        auto& values = m_values[place] = column.values;
        if (values.empty()) {
            std::set<postgres::Value> present;
            for (const auto& row : probe.rows) {
                present.insert(row[place]);
            }
            values.assign(present.rbegin(), present.rend());
        }
    }
    std::ranges::stable_sort(m_columns, {}, [&](std::size_t place) {
        const auto& column = m_specimen.columns[place];
        return std::tuple(!isPrivileged(place), !probe.grantsColumn(place), column.isUnique, column.isTelling,
                          column.isUpkeep, !column.isLasting);
    });
}

Edit Edits::ofColumn(const Record& row, std::size_t place) const
{
    Edit edit{&row, row, {place}};
    const auto& values = m_values.at(place);
    const auto other = std::ranges::find_if(values, [&](const auto& value) { return value && value != row[place]; });
    if (other != values.end()) {
        edit.intended[place] = *other;
    }
    return edit;
}

Edit Edits::mildest(const Record& row) const
{
    return ofColumn(row, m_columns.front());
}

std::vector<Edit> Edits::ofEachColumn(const Record& row) const
{
    std::vector<Edit> edits;
    for (const auto place : m_columns) {
        edits.push_back(ofColumn(row, place));
    }
    return edits;
}

std::vector<Edit> Edits::ofTellingValues(const Record& row) const
{
    std::vector<Edit> edits;
    for (const auto place : m_columns) {
        for (const auto& value : m_values.at(place)) {
            if (m_specimen.columns[place].isTelling && value != row[place]) {
                edits.push_back({&row, row, {place}});
                edits.back().intended[place] = value;
            }
        }
    }
    return edits;
}

std::optional<Edit> Edits::towards(const Record& row, const Record& model) const
{
    Edit edit{&row, row, {}};
    for (const auto& [place, values] : m_values) {
        const auto& column = m_specimen.columns[place];
        if (column.isTelling && m_specimen.key != Places{place} && model[place] != row[place]) {
            edit.intended[place] = model[place];
            edit.set.push_back(place);
        }
    }
    return edit.set.size() > 1 ? std::optional(edit) : std::nullopt;
}

} // namespace countersign::access
