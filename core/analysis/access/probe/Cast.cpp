#include "access/probe/Cast.h"

#include "access/probe/Specimen.h"
#include "sql/Quoting.h"
#include "sql/Scanner.h"

#include <fmt/format.h>

namespace countersign::access {
namespace {

constexpr std::size_t mostPeople = 32;
constexpr std::size_t pooledPeople = 2;

std::vector<Person> peopleOf(const Identity& identity, postgres::Backend& backend)
{
    const auto table = readSpecimen(backend, identity.table, GraphNode::Form::Table, {});
    const auto result = backend.query(fmt::format(
        "SELECT DISTINCT ON ({1}) concat(ROW({2})) FROM {0} WHERE {1} IS NOT NULL ORDER BY {1}, 1 LIMIT {3}",
        identity.table.sql(), sql::quoteIdentifier(identity.column), table.columnList(table.allPlaces()), mostPeople));
    std::vector<Person> people;
    for (const auto& row : result.rows) {
        const auto record = parseRecord(*row[0]);
        auto& person = people.emplace_back();
        for (const auto place : table.allPlaces()) {
            person[table.columns[place].name] = {record.at(place), table.columns[place].type};
        }
    }
    return people;
}

void addPooled(std::vector<Actor>& actors, const std::set<std::string>& leftOver)
{
    const auto count = leftOver.empty() ? 0 : std::min(actors.size(), pooledPeople);
    for (std::size_t index = 0; index < count; ++index) {
        auto actor = actors[index];
        actor.isPooled = true;
        for (const auto& name : leftOver) {
            actor.settings[name] = "";
        }
        actors.push_back(std::move(actor));
    }
}

} // namespace

std::set<std::string> settingNamesOf(const Persona& persona)
{
    std::set<std::string> names;
    if (!persona.claims.empty()) {
        names.emplace(claimsSetting);
    }
    for (const auto& [name, value] : persona.settings) {
        names.insert(sql::lowerCase(name));
    }
    return names;
}

Cast castOf(const Persona& persona, const Rules& rules, const std::set<std::string>& settingsRead,
            postgres::Backend& backend)
{
    Cast cast;
    try {
        if (backend.query("SELECT FROM pg_roles WHERE rolname = $1", {persona.role}).rows.empty()) {
            return {.obstacle = fmt::format("the role {} does not exist", persona.role)};
        }
        for (auto& person : persona.identity ? peopleOf(*persona.identity, backend) : std::vector<Person>(1)) {
            auto settings = settingsFor(persona, person);
            auto me = persona.identity ? person.at(persona.identity->column).text : std::nullopt;
            cast.actors.push_back({&persona, std::move(person), std::move(me), std::move(settings)});
        }
    } catch (const postgres::QueryError& error) {
        return {.obstacle = error.what()};
    } catch (const std::out_of_range& error) {
        return {.obstacle = error.what()};
    }
    if (cast.actors.empty()) {
        return {.obstacle = "no row could be generated for " + persona.identity->table.text()};
    }
    const auto own = settingNamesOf(persona);
    std::set<std::string> leftOver;
    for (const auto& other : rules.personas) {
        for (const auto& name : settingNamesOf(other)) {
            if (!own.contains(name) && settingsRead.contains(name) && name.find('.') != std::string::npos) {
                leftOver.insert(name);
            }
        }
    }
    addPooled(cast.actors, leftOver);
    return cast;
}

} // namespace countersign::access
