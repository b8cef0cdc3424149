#include "access/probe/Specimen.h"

#include "embedded/probe.h"
#include "sql/Quoting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace countersign::access {

Places Specimen::placesWhere(const std::function<bool(const SpecimenColumn&)>& isWanted) const
{
    Places places;
    for (std::size_t place = 0; place < columns.size(); ++place) {
        if (isWanted(columns[place])) {
            places.push_back(place);
        }
    }
    return places;
}

Places Specimen::allPlaces() const
{
    return placesWhere([](const SpecimenColumn&) { return true; });
}

std::string Specimen::columnList(const Places& places) const
{
    std::string list;
    for (const auto place : places) {
        list += (list.empty() ? "" : ", ") + sql::quoteIdentifier(columns[place].name);
    }
    return list;
}

std::string Specimen::snapshot(const Places& places, const std::string& condition) const
{
    return fmt::format("SELECT ARRAY(SELECT pg_catalog.concat(ROW({})) FROM {} WHERE {})", columnList(places),
                       name.sql(), condition);
}

std::string Specimen::finding(const Record& row, const Places& readable) const
{
    if (key.empty() || !std::ranges::includes(readable, key)) {
        return matching(row, readable);
    }
    std::vector<std::string> terms;
    for (const auto place : key) {
        terms.push_back(columnList({place}) + (row[place] ? " = " : " IS ") + literalOf(row[place]));
    }
    return fmt::to_string(fmt::join(terms, " AND "));
}

std::string Specimen::matching(const Record& row, const Places& places) const
{
    return fmt::format("pg_catalog.concat(ROW({})) = {}", columnList(places),
                       sql::quoteLiteral(recordText(project(row, places))));
}

std::string Specimen::describe(const Record& row) const
{
    std::vector<std::string> terms;
    for (const auto place : allPlaces()) {
        if (key.empty() || columns[place].isTelling || std::ranges::binary_search(key, place)) {
            terms.push_back(columnList({place}) + " = " + literalOf(row[place]));
        }
    }
    return fmt::to_string(fmt::join(terms, ", "));
}

std::string Specimen::labelOf(const Record& row) const
{
    std::string label;
    for (std::size_t place = 0; place < columns.size(); ++place) {
        if (columns[place].isLasting) {
            label.append(row[place] ? std::string_view(*row[place]) : "\x1e").push_back('\x1f');
        }
    }
    return label;
}

Specimen readSpecimen(postgres::Backend& backend, const Name& name, GraphNode::Form form,
                      const std::set<std::string>& roles)
{
    Specimen specimen{.name = name, .form = form};
    for (const auto& row : backend.query(embedded::probe::columns, {name.sql()}).rows) {
        if (row[5] == "t") {
            specimen.key.push_back(specimen.columns.size());
        }
        specimen.columns.push_back({.name = *row[0],
                                    .type = *row[1],
                                    .isWritable = row[2] == "t",
                                    .hasDefault = row[3] == "t",
                                    .isSerial = row[4] == "t",
                                    .isUnique = row[6] == "t",
                                    .isUpkeep = row[7] == "t"});
        specimen.hasChildren = row[8] == "t";
    }
    for (const auto& row :
         backend.query(embedded::probe::privileges, {name.sql(), nlohmann::json(roles).dump()}).rows) {
        auto& privilege = specimen.privileges[{*row[0], static_cast<model::Operation>(std::stoi(*row[1]))}];
        privilege.isOpen = row[3] == "t";
        if (row[2]) {
            const auto place = std::stoul(*row[2]);
            privilege.columns.insert(std::ranges::upper_bound(privilege.columns, place), place);
        }
    }
    return specimen;
}

void supply(Specimen& specimen, const Specimen& base, const Population& population)
{
    Places key;
    for (const auto place : specimen.allPlaces()) {
        auto& column = specimen.columns[place];
        const auto source = std::ranges::find(base.columns, column.name, &SpecimenColumn::name);
        if (source == base.columns.end() || source->type != column.type) {
            continue;
        }
        column.isWritable = column.isWritable && source->isWritable;
        column.hasDefault = column.hasDefault || source->hasDefault;
        column.isSerial = source->isSerial;
        column.isUnique = source->isUnique;
        if (column.isWritable) {
            column.values = population.valuesFor(base.name, column.name);
        }
        if (std::ranges::binary_search(base.key, static_cast<std::size_t>(source - base.columns.begin()))) {
            key.push_back(place);
        }
    }
    if (key.size() == base.key.size()) {
        specimen.key = key;
    }
    for (const auto& values : population.newRows(base.name)) {
        auto& row = specimen.newRows.emplace_back();
        for (const auto& column : specimen.columns) {
            const auto value = values.find(column.name);
            row.push_back(value == values.end() ? std::nullopt : value->second);
        }
    }
}

} // namespace countersign::access
