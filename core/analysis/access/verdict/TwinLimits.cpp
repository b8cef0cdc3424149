#include "access/verdict/Doubts.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::access {
namespace {

bool bearsOnAccess(const twin::Missing& missing)
{
    static const std::set<std::string> harmless{"COMMENT", "INDEX", "STATISTICS", "FK CONSTRAINT", "EVENT TRIGGER"};
    return !harmless.contains(missing.kind) && !missing.kind.starts_with("PUBLICATION") &&
           missing.kind != "SUBSCRIPTION";
}

} // namespace

void doubtTwin(const Case& facts, Opinion& opinion, const Name& name)
{
    const auto grounds = groundsOf(name, facts.after.schema.graph, facts.rules());
    std::set<std::string> names;
    std::set<std::string> words;
    for (const auto& key : grounds) {
        names.insert(key.name.text());
    }
    for (const auto& passage : facts.after.schema.passagesOf(grounds)) {
        words.merge(readCode(passage.text).words);
    }
    for (const auto& missing : facts.missing) {
        if (missing.hasStandIn) {
            doubtStandIn(facts, opinion, name, missing);
            continue;
        }
        const auto bareName = missing.name.substr(0, missing.name.find_first_of("( "));
        const auto isNamed = [&](const std::string& word) { return words.contains(word); };
        const bool isPart = std::ranges::any_of(missing.uses, [&](const auto& used) { return names.contains(used); }) &&
                            missing.name.find(' ') < missing.name.find('(');
        if (bearsOnAccess(missing) && (isPart || isNamed(bareName) || std::ranges::any_of(missing.provides, isNamed))) {
            opinion.addGap(
                fmt::format("{} could not be tested in full: the twin lacks {}.", name.text(), missing.describe()),
                name);
        }
    }
}

void doubtAbsence(const Case& facts, Opinion& opinion, const twin::Missing& missing)
{
    static const std::set<std::string> relations{"TABLE", "VIEW", "MATERIALIZED VIEW", "FOREIGN TABLE"};
    const auto isAffected = [&](const NodeKey& key) {
        return missing.uses.contains(key.name.text()) || key.kind == NodeKey::Kind::Role;
    };
    if (relations.contains(missing.kind) &&
        (facts.isStanding || std::ranges::any_of(facts.scope().changed, isAffected))) {
        opinion.addGap(fmt::format("The twin lacks {}, so it was not tested.", missing.describe()),
                       Name{missing.schema, missing.name});
    }
}

void doubtPersona(const Case& facts, Opinion& opinion, const Persona& persona)
{
    const auto& uncast = facts.after.survey.uncast;
    const auto isUntested = [&](const auto& entry) {
        return std::ranges::any_of(entry.second.tallies, [&](const auto& cell) {
            return cell.first.first == persona.name && cell.second.isUntested;
        });
    };
    const auto role = NodeKey::ofRole(persona.role);
    if (uncast.contains(persona.name) && (facts.isStanding || !facts.before.survey.uncast.contains(persona.name) ||
                                          std::ranges::any_of(facts.after.survey.relations, isUntested))) {
        opinion.addGap(fmt::format("Nobody could act as {}: {}.", persona.name, uncast.at(persona.name)));
    }
    if (persona.identity && facts.before.schema.graph.relation(persona.identity->table) != nullptr &&
        facts.after.schema.graph.relation(persona.identity->table) == nullptr) {
        opinion.addGap(fmt::format("The change drops or renames {}, whose rows are the people of {}.",
                                   persona.identity->table.text(), persona.name),
                       persona.identity->table);
    }
    if (facts.before.schema.graph.find(role) != nullptr && facts.after.schema.graph.find(role) != nullptr &&
        facts.before.schema.graph.find(role)->meaning != facts.after.schema.graph.find(role)->meaning) {
        opinion.addGap(
            fmt::format("The change alters the settings of the role {}, which apply only at a login.", persona.role));
    }
    if (facts.scope().relations.empty() || facts.after.schema.graph.find(role) == nullptr) {
        return;
    }
    for (const auto& [holder, powers] : facts.after.withheld) {
        for (const auto* const power : {"SUPERUSER", "pg_read_all_data", "pg_write_all_data"}) {
            if (powers.contains(power) &&
                facts.after.schema.graph.closureOf({role}).contains(NodeKey::ofRole(holder))) {
                opinion.addGap(fmt::format("The persona {} has {} through the role {}, which the twin cannot try.",
                                           persona.name, power, holder));
            }
        }
    }
}

} // namespace countersign::access
