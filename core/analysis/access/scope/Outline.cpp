#include "access/scope/Outline.h"

#include "embedded/probe.h"

#include <nlohmann/json.hpp>

namespace countersign::access {

namespace {

std::optional<model::Operation> operationOfPolicy(const postgres::Value& command)
{
    using enum model::Operation;
    static const std::map<std::string, model::Operation> operations{
        {"r", Select}, {"a", Insert}, {"w", Update}, {"d", Delete}};
    const auto found = operations.find(command.value_or(""));
    return found == operations.end() ? std::nullopt : std::optional(found->second);
}

} // namespace

std::map<Name, Outline> readOutlines(postgres::Backend& backend, const NodeKeys& keys)
{
    static const std::map<std::string, Clause::Kind> kinds{{"policy", Clause::Kind::Policy},
                                                           {"view", Clause::Kind::View},
                                                           {"rule", Clause::Kind::Rule},
                                                           {"trigger", Clause::Kind::Trigger}};
    std::vector<Name> names;
    auto wanted = nlohmann::json::array();
    for (const auto& key : keys) {
        if (key.kind == NodeKey::Kind::Relation) {
            names.push_back(key.name);
            wanted.push_back(key.name.sql());
        }
    }
    std::map<Name, Outline> outlines;
    for (const auto& row : backend.query(embedded::probe::clauses, {wanted.dump()}).rows) {
        auto& outline = outlines[names.at(std::stoul(*row[0]))];
        if (row[1] == "column") {
            outline.columns.insert(*row[2]);
        } else {
            outline.clauses.push_back({kinds.at(*row[1]), *row[2], *row[3], operationOfPolicy(row[4]), row[5] == "t",
                                       nlohmann::json::parse(row[6].value_or("[]")).get<std::set<std::string>>()});
        }
    }
    return outlines;
}

} // namespace countersign::access
