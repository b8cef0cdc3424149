#include "access/verdict/Offers.h"

#include "access/draft/Draft.h"

#include <algorithm>

namespace countersign::access {
namespace {

/// The objects that the proposal would give a rule. None if it does not fit the file.
std::set<Name> ruledByProposal(const RulesFile& file, const std::string& proposed)
{
    const auto joined = withRulesAdded(file.text, proposed);
    const auto* const text = std::get_if<std::string>(&joined);
    const auto parsed = parseRules(text != nullptr ? *text : "");
    std::set<Name> names;
    if (const auto* const rules = std::get_if<Rules>(&parsed)) {
        for (const auto& [name, rule] : rules->tables) {
            if (!file.rules.tables.contains(name)) {
                names.insert(name);
            }
        }
        for (const auto& [name, rule] : rules->functions) {
            if (!file.rules.functions.contains(name)) {
                names.insert(name);
            }
        }
    }
    return names;
}

} // namespace

std::vector<model::RuleOffer> offerRules(const std::set<Name>& unruled, const std::vector<Persona>& personas,
                                         const RulesFile& file, const std::string& proposed, postgres::Backend& backend)
{
    std::vector<model::RuleOffer> offers;
    if (file.mistake) {
        return offers;
    }
    const auto proposedFor = proposed.empty() ? std::set<Name>() : ruledByProposal(file, proposed);
    // Otherwise a rule for something else could be saved along with the one that the operator came for.
    const bool isProposalApt = std::ranges::includes(unruled, proposedFor);
    for (const auto& name : unruled) {
        try {
            if (auto text = draftRule(backend, name, personas); !text.empty()) {
                offers.push_back({name.text(), model::RuleSource::Drafted, std::move(text)});
            }
        } catch (const postgres::QueryError&) {
            // The gap stands, and the operator can write its rule unaided.
        }
        if (isProposalApt && proposedFor.contains(name)) {
            offers.push_back({name.text(), model::RuleSource::Agent, proposed});
        }
    }
    return offers;
}

} // namespace countersign::access
