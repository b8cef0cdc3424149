#include "access/probe/Calls.h"

#include "access/probe/Specimen.h"
#include "embedded/probe.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace countersign::access {
namespace {

constexpr std::size_t mostCalls = 96;

std::set<std::string> argumentsOfType(const std::string& type, const std::set<Name>& tables, postgres::Backend& backend)
{
    std::set<std::string> arguments{"NULL::" + type};
    for (const auto& name : tables) {
        const auto table = readSpecimen(backend, name, GraphNode::Form::Table, {});
        for (const auto place : table.placesWhere([&](const SpecimenColumn& column) { return column.type == type; })) {
            for (const auto& row :
                 backend.query(fmt::format("SELECT {} FROM {}", table.columnList({place}), name.sql())).rows) {
                arguments.insert(literalOf(row[0]) + "::" + type);
            }
        }
    }
    return arguments;
}

/// Every combination, or an even spread of them. None where a type has no value but NULL.
std::vector<std::vector<std::string>> argumentLists(const std::vector<std::string>& types, const std::set<Name>& tables,
                                                    postgres::Backend& backend)
{
    std::vector<std::vector<std::string>> lists(1);
    for (const auto& type : types) {
        const auto arguments = argumentsOfType(type, tables, backend);
        const auto count = arguments.size() > 1 ? lists.size() * arguments.size() : 0;
        const auto taken = std::min(count, mostCalls);
        std::vector<std::vector<std::string>> longer;
        for (std::size_t index = 0; index < taken; ++index) {
            const auto chosen = index * count / taken;
            longer.push_back(lists[chosen / arguments.size()]);
            longer.back().push_back(
                *std::next(arguments.begin(), static_cast<std::ptrdiff_t>(chosen % arguments.size())));
        }
        lists = std::move(longer);
    }
    return lists;
}

} // namespace

Questions questionsFor(const NodeKey& routine, const std::vector<Persona>& personas, const std::set<Name>& tables,
                       postgres::Backend& backend)
{
    Questions questions;
    auto roles = nlohmann::json::array();
    for (const auto& persona : personas) {
        roles.push_back(persona.role);
    }
    const auto found = backend.query(embedded::probe::callers,
                                     {fmt::format("{}({})", routine.name.sql(), routine.arguments), roles.dump()});
    for (const auto& row : found.rows) {
        for (const auto& persona : personas) {
            if (persona.role == row[0]) {
                questions.survey.executors.insert(persona.name);
                if (row[1] == "t") {
                    questions.survey.callers.insert(persona.name);
                }
            }
        }
    }
    if (questions.survey.callers.empty() || tables.empty()) {
        return questions;
    }
    const auto types = nlohmann::json::parse(*found.rows.front()[2]).get<std::vector<std::string>>();
    for (const auto& arguments : argumentLists(types, tables, backend)) {
        questions.calls.push_back({fmt::format("SELECT ARRAY(SELECT pg_catalog.concat(ROW({}({}))))",
                                               routine.name.sql(), fmt::join(arguments, ", ")),
                                   {}});
    }
    return questions;
}

void askQuestions(Questions& questions, Session& session, const Actor& actor)
{
    if (actor.isPooled || !questions.survey.callers.contains(actor.persona->name)) {
        return;
    }
    const auto effects = session.read(questions.calls);
    for (std::size_t index = 0; index < effects.size(); ++index) {
        if (effects[index].kind != Effect::Kind::Done) {
            continue;
        }
        auto& answer = questions.survey.answers[fmt::format("{} {} {}", actor.persona->name, actor.me.value_or(""),
                                                            questions.calls[index].statement)];
        for (const auto& record : effects[index].added) {
            answer += recordText(record);
        }
    }
}

} // namespace countersign::access
