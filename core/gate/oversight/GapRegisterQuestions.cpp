// The part of GapRegister that keeps what agents ask.
#include "oversight/GapRegister.h"

#include <algorithm>

namespace countersign::oversight {

std::optional<model::Gap> GapRegister::ask(const std::string& target, const std::string& agent,
                                           const std::string& question, std::size_t mostOpen)
{
    const auto asked = std::ranges::find_if(m_gaps, [&](const model::Gap& gap) {
        return gap.agent == agent && gap.target == target && gap.finding.message == question;
    });
    // Repeating it records nothing, or an agent could fill the ledger with one question.
    if (asked != m_gaps.end()) {
        return *asked;
    }
    if (static_cast<std::size_t>(std::ranges::count(m_gaps, agent, &model::Gap::agent)) >= mostOpen) {
        return std::nullopt;
    }
    open({.target = target, .kind = model::GapKind::Question, .finding = {.message = question}, .agent = agent});
    announce();
    return m_gaps.back();
}

bool GapRegister::isOpenQuestion(const std::string& id) const
{
    const auto found = std::ranges::find(m_gaps, id, &model::Gap::id);
    return found != m_gaps.end() && found->kind == model::GapKind::Question;
}

void GapRegister::answer(const signing::VerifiedAct& act)
{
    closeBy(act.act(), act.approver());
}

std::optional<ledger::GapRecord> GapRegister::question(const std::string& id) const
{
    if (isOpenQuestion(id)) {
        return ledger::GapRecord{.gap = *std::ranges::find(m_gaps, id, &model::Gap::id)};
    }
    const auto ending = m_ending.find(id);
    return ending == m_ending.end() ? std::nullopt : std::optional(ending->second);
}

} // namespace countersign::oversight
