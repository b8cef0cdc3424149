#include "server/RulesSaving.h"

#include "os/Files.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace countersign::server {
namespace {

bool isSamePersona(const access::Persona& left, const access::Persona& right)
{
    return std::tie(left.name, left.role, left.identity, left.claims, left.settings) ==
           std::tie(right.name, right.role, right.identity, right.claims, right.settings);
}

/// A rule speaks of every persona that its approver saw, since what it does not grant it forbids.
bool meansTheSame(std::string_view addition, std::string_view reviewed, const access::RulesFile& present)
{
    const auto earlier = access::parseRules(reviewed);
    const auto* rules = std::get_if<access::Rules>(&earlier);
    const auto isKept = [&](const access::Persona& persona) {
        return std::ranges::any_of(present.rules.personas,
                                   [&](const access::Persona& other) { return isSamePersona(persona, other); });
    };
    return (reviewed.empty() || (rules != nullptr && std::ranges::all_of(rules->personas, isKept))) &&
           std::holds_alternative<std::string>(access::withRulesAdded(reviewed, addition)) &&
           std::holds_alternative<std::string>(access::withRulesAdded(present.text, addition));
}

} // namespace

std::variant<access::RulesFile, signing::Refusal>
saveRules(const std::filesystem::path& file, const model::SaveRules& deed, const std::optional<std::string>& reviewed)
{
    using signing::RefusalCause;
    try {
        const bool exists = std::filesystem::exists(file);
        const auto present = access::readRulesFile(file);
        if (present.sha256 != deed.rulesSha256 && !(reviewed && meansTheSame(deed.text, *reviewed, present))) {
            return signing::Refusal{
                RefusalCause::Stale,
                fmt::format(
                    "{} has changed since the review, and these rules may no longer fit it, so nothing was saved.",
                    present.name)};
        }
        if (exists && present.mistake) {
            return signing::Refusal{RefusalCause::Inapplicable,
                                    "Nothing was saved. First mend " + present.describe(*present.mistake)};
        }
        const auto added = access::withRulesAdded(present.text, deed.text);
        if (const auto* mistake = std::get_if<access::Mistake>(&added)) {
            return signing::Refusal{RefusalCause::Inapplicable,
                                    fmt::format("Nothing was saved, since the rules have a mistake on line {}: {}",
                                                mistake->line, mistake->cause)};
        }
        os::writeFile(file, std::get<std::string>(added),
                      exists ? std::filesystem::status(file).permissions() : os::privateFile);
        return access::readRulesFile(file);
    } catch (const std::exception& error) {
        return signing::Refusal{RefusalCause::Inapplicable, fmt::format("Nothing was saved: {}", error.what())};
    }
}

} // namespace countersign::server
