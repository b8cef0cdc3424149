#include "server/Freezing.h"

#include "report/Visible.h"
#include "report/Wording.h"

#include <spdlog/spdlog.h>

#include <algorithm>

namespace countersign::server {
namespace {

std::string frozenNews(const model::Freeze& deed, std::size_t withdrawn)
{
    const std::string news = fmt::format("Froze {}", queue::frozenParty(deed.agent));
    return withdrawn == 0 ? news + '.'
                          : fmt::format("{}, and withdrew {}.", news,
                                        report::quantity(static_cast<std::int64_t>(withdrawn), "request"));
}

std::string liftedNews(const model::Unfreeze& deed, const queue::Freezes& freezes)
{
    std::string news = fmt::format("Lifted the freeze of {}.", queue::frozenParty(deed.agent));
    for (const auto& freeze : freezes.standing()) {
        if (deed.agent.empty() || freeze.agent.empty()) {
            news += fmt::format(" That of {} still stands.", queue::frozenParty(freeze.agent));
        }
    }
    return news;
}

} // namespace

bool isAboutFreezing(const signing::VerifiedAct& act)
{
    const auto& deed = act.act().deed;
    return std::holds_alternative<model::Freeze>(deed) || std::holds_alternative<model::Unfreeze>(deed);
}

std::optional<signing::Refusal> objectionToFreezing(const queue::Queue& queue, const signing::VerifiedAct& act)
{
    constexpr std::size_t longestNameShown = 80;
    if (const auto* freeze = std::get_if<model::Freeze>(&act.act().deed)) {
        if (!freeze->agent.empty() && std::ranges::count(queue.agents(), freeze->agent) == 0) {
            return signing::Refusal{signing::RefusalCause::Inapplicable,
                                    fmt::format("This gate has no agent named {}, so nothing was frozen.",
                                                report::visibleExcerpt(freeze->agent, longestNameShown))};
        }
    } else if (!queue.freezes().canLift(std::get<model::Unfreeze>(act.act().deed))) {
        return signing::Refusal{signing::RefusalCause::Inapplicable,
                                "That freeze has been lifted already, or a newer one has taken its place."};
    }
    return std::nullopt;
}

control::Performed carryOutFreezing(queue::Queue& queue, const signing::VerifiedAct& act)
{
    const std::size_t withdrawn = queue.enforce(act);
    const auto* freeze = std::get_if<model::Freeze>(&act.act().deed);
    std::string news = freeze != nullptr ? frozenNews(*freeze, withdrawn)
                                         : liftedNews(std::get<model::Unfreeze>(act.act().deed), queue.freezes());
    spdlog::warn("{}: {}", act.approver(), news);
    return {act.approver(), std::move(news)};
}

control::FreezeList freezeListOf(const queue::Queue& queue)
{
    return {queue.freezes().standing(), queue.agents()};
}

} // namespace countersign::server
