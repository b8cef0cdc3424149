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

std::string logged(const signing::VerifiedAct& act, std::string news)
{
    spdlog::warn("{}: {}", act.approver(), news);
    return news;
}

} // namespace

std::optional<signing::Refusal> objectionToFreezing(const queue::Queue& queue, const model::Freeze& deed)
{
    constexpr std::size_t longestNameShown = 80;
    if (deed.agent.empty() || std::ranges::count(queue.agents(), deed.agent) > 0) {
        return std::nullopt;
    }
    return signing::Refusal{signing::RefusalCause::Inapplicable,
                            fmt::format("This gate has no agent named {}, so nothing was frozen.",
                                        report::visibleExcerpt(deed.agent, longestNameShown))};
}

std::optional<signing::Refusal> objectionToLifting(const queue::Queue& queue, const model::Unfreeze& deed)
{
    if (queue.freezes().canLift(deed)) {
        return std::nullopt;
    }
    return signing::Refusal{signing::RefusalCause::Inapplicable,
                            "That freeze has been lifted already, or a newer one has taken its place."};
}

std::string carryOutFreezing(queue::Queue& queue, const signing::VerifiedAct& act, const model::Freeze& deed)
{
    return logged(act, frozenNews(deed, queue.enforce(act)));
}

std::string carryOutLifting(queue::Queue& queue, const signing::VerifiedAct& act, const model::Unfreeze& deed)
{
    queue.enforce(act);
    return logged(act, liftedNews(deed, queue.freezes()));
}

control::FreezeList freezeListOf(const queue::Queue& queue)
{
    return {queue.freezes().standing(), queue.agents()};
}

} // namespace countersign::server
