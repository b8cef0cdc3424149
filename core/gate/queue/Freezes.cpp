#include "queue/Freezes.h"

#include "ledger/StoredActs.h"
#include "model/Text.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::queue {
namespace {

constexpr std::size_t longestFreezeReason = 2000;

auto liftedBy(const model::Unfreeze& deed)
{
    return
        [&deed](const model::StandingFreeze& freeze) { return freeze.id == deed.freeze && freeze.agent == deed.agent; };
}

} // namespace

Freezes::Freezes(const std::filesystem::path& ledger)
{
    for (const auto& stored : ledger::storedActs(ledger)) {
        if (stored.isVerified || std::holds_alternative<model::Freeze>(stored.act.deed)) {
            apply(stored.act, stored.accepted.approver);
        }
    }
}

void Freezes::apply(const model::Act& act, const std::string& approver)
{
    if (const auto* freeze = std::get_if<model::Freeze>(&act.deed)) {
        std::erase_if(m_standing, [&](const auto& earlier) { return earlier.agent == freeze->agent; });
        m_standing.push_back(
            {act.nonce, freeze->agent, approver, model::abbreviate(act.reason, longestFreezeReason), act.time});
    } else if (const auto* lifting = std::get_if<model::Unfreeze>(&act.deed)) {
        std::erase_if(m_standing, liftedBy(*lifting));
    }
}

bool Freezes::canLift(const model::Unfreeze& deed) const
{
    return std::ranges::any_of(m_standing, liftedBy(deed));
}

std::optional<std::string> Freezes::whyFrozen(const std::string& agent) const
{
    const auto latest = std::find_if(m_standing.rbegin(), m_standing.rend(),
                                     [&](const auto& freeze) { return freeze.agent.empty() || freeze.agent == agent; });
    if (latest == m_standing.rend()) {
        return std::nullopt;
    }
    return fmt::format("{} froze {}{}{}", latest->approver, frozenParty(latest->agent),
                       latest->reason.empty() ? "" : ": ", latest->reason);
}

std::string frozenParty(const std::string& agent)
{
    return agent.empty() ? "all agents" : "agent " + agent;
}

} // namespace countersign::queue
