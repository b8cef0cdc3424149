#include "access/verdict/Case.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace countersign::access {

namespace {

std::string countOfThings(std::size_t count, std::string_view one, std::string_view many)
{
    return fmt::format("{} {}", count, count == 1 ? one : many);
}

} // namespace

void describeEffort(const Case& facts, Opinion& opinion)
{
    constexpr std::size_t mostNamed = 12;
    const auto& survey = facts.after.survey;
    auto& tried = opinion.access.tried;
    std::vector<std::string> names;
    for (const auto& [name, relation] : survey.relations) {
        if (relation.isPrivileged) {
            names.push_back(name.text());
        }
    }
    if (survey.attemptCount == 0) {
        tried.emplace_back("Followed the catalog's dependencies and privileges, which lead to no table or view that a "
                           "persona can reach.");
        opinion.access.summary = facts.isStanding ? "no persona can reach a table or view"
                                                  : "this affects no table or view that a persona can reach";
        return;
    }
    std::vector<std::string> personas;
    for (const auto& [name, count] : survey.people) {
        personas.push_back(count == 1 ? name : fmt::format("{} ({} people)", name, count));
    }
    const auto relations = countOfThings(names.size(), "relation", "relations");
    tried.push_back(fmt::format("Acted as {} on {}.", fmt::join(personas, ", "),
                                countOfThings(survey.rowCount, "generated row", "generated rows")));
    tried.push_back(
        fmt::format("Ran {} statements on {}: reads of each column, and inserts, updates and deletes, both "
                    "keyed and blind.",
                    survey.attemptCount,
                    names.empty() || names.size() > mostNamed ? relations : fmt::to_string(fmt::join(names, ", "))));
    opinion.access.summary =
        fmt::format("{} tried on {}, with no {}leak or lockout", countOfThings(personas.size(), "persona", "personas"),
                    names.size() == 1 ? names.front() : relations, facts.isStanding ? "" : "new ");
}

} // namespace countersign::access
