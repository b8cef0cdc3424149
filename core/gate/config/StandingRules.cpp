#include "config/StandingRules.h"

#include "config/HistoryTables.h"
#include "config/Section.h"
#include "model/Names.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::config {
namespace {

constexpr std::int64_t bookkeepingRows = 100;
constexpr std::size_t highestRowCap = 1'000'000'000;

/// The history tables whose rows are a state that the tool overwrites. The others are logs, which it only adds to.
constexpr auto overwrittenHistoryTables = std::to_array<std::string_view>({"knex_migrations_lock", "seed_files"});

/// Takes a name in lower case, or one in double quotes, from the start of the text. Empty if there is none.
std::string takeIdentifier(std::string_view& text)
{
    if (!text.starts_with('"')) {
        const auto isPlain = [](unsigned char c) {
            return std::islower(c) != 0 || std::isdigit(c) != 0 || c == '_' || c == '$' || c >= 0x80;
        };
        std::string name(text.begin(), std::ranges::find_if_not(text, isPlain));
        text.remove_prefix(name.size());
        return name;
    }
    std::string name;
    while (text.starts_with('"')) {
        const auto end = text.find('"', 1);
        if (end == std::string_view::npos) {
            return {};
        }
        name += text.substr(1, end - 1);
        text.remove_prefix(end + 1);
        name += text.starts_with('"') ? "\"" : "";
    }
    return name;
}

Permission readPermission(const Section& section, std::string_view relation, std::string_view actionName)
{
    const auto action = model::fromName<model::RowAction>(actionName);
    if (!action) {
        section.fail("actions", R"(may hold only "insert", "update" and "delete")");
    }
    Permission permission{.schema = takeIdentifier(relation), .action = *action};
    if (relation.starts_with('.')) {
        relation.remove_prefix(1);
        permission.relation = takeIdentifier(relation);
    }
    if (permission.schema.empty() || permission.relation.empty() || !relation.empty()) {
        section.fail("relations", R"(must name each relation with its schema, as "public.notes", with double quotes )"
                                  R"(around any part that is not a lower-case name, as 'public."Notes"')");
    }
    return permission;
}

std::vector<std::string> requiredList(const Section& section, std::string_view key)
{
    auto names = section.texts(key);
    if (!names || names->empty()) {
        section.fail(key, "is required, and must list at least one");
    }
    return std::move(*names);
}

template <typename Tables>
std::vector<std::string> listOfKnown(const Section& section, std::string_view key, const Tables& known)
{
    auto names = requiredList(section, key);
    if (!std::ranges::all_of(names, [&](const std::string& name) { return known.contains(name); })) {
        section.fail(key, fmt::format("holds a name for which there is no [{}.NAME]", key));
    }
    return names;
}

template <typename Range>
bool intersect(const Range& one, const Range& other)
{
    return std::ranges::find_first_of(one, other) != one.end();
}

StandingRule bookkeepingRule()
{
    StandingRule rule{.name = std::string(bookkeepingRuleName), .maxRows = bookkeepingRows, .isBookkeeping = true};
    for (const auto& table : historyTables) {
        Permission permission{std::string(table.schemaGiven("public")), std::string(table.name)};
        rule.permissions.insert(permission);
        if (std::ranges::count(overwrittenHistoryTables, table.name) > 0) {
            permission.action = model::RowAction::Update;
            rule.permissions.insert(permission);
        }
    }
    return rule;
}

} // namespace

StandingRule readStandingRule(const std::string& name, const Section& section, const Config& known)
{
    section.allowOnly({"agents", "targets", "relations", "actions", "max_rows"});
    StandingRule rule{.name = name,
                      .agents = listOfKnown(section, "agents", known.agents),
                      .targets = listOfKnown(section, "targets", known.targets)};
    for (const auto& relation : requiredList(section, "relations")) {
        for (const auto& action : requiredList(section, "actions")) {
            rule.permissions.insert(readPermission(section, relation, action));
        }
    }
    const auto maxRows = section.count("max_rows", highestRowCap);
    if (!maxRows) {
        section.fail("max_rows", "is required: every standing rule has a row cap");
    }
    rule.maxRows = static_cast<std::int64_t>(*maxRows);
    for (const auto& other : known.standingRules) {
        if (intersect(rule.agents, other.agents) && intersect(rule.targets, other.targets) &&
            intersect(rule.permissions, other.permissions)) {
            section.fail("relations", fmt::format("gives an agent what [standing_rules.{}] gives it already, which "
                                                  "leaves the cap in doubt",
                                                  other.name));
        }
    }
    return rule;
}

std::vector<StandingRule> standingRulesFor(const Config& config, const std::string& agent, const std::string& target)
{
    std::vector<StandingRule> rules;
    std::ranges::copy_if(config.standingRules, std::back_inserter(rules), [&](const StandingRule& rule) {
        return std::ranges::count(rule.agents, agent) > 0 && std::ranges::count(rule.targets, target) > 0;
    });
    if (config.targets.at(target).passesBookkeeping) {
        rules.push_back(bookkeepingRule());
    }
    return rules;
}

} // namespace countersign::config
