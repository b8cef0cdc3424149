#include "server/AccessService.h"

#include "access/Check.h"
#include "access/draft/Draft.h"
#include "hosting/Role.h"
#include "review/Review.h"
#include "twin/Readiness.h"

#include <fmt/core.h>

namespace countersign::server {
namespace {

control::ReplyBody draftRulesOf(const Target& target, const std::filesystem::path& /*rules*/)
{
    control::RulesDraft draft;
    target.connections->read([&](postgres::Backend& backend) { draft.text = access::draftRules(backend); });
    return draft;
}

model::TargetHealth healthOf(const Target& target, const std::stop_token& stop)
{
    model::TargetHealth health;
    target.connections->read([&](postgres::Backend& backend) {
        health.powers = hosting::powersOfLogin(backend);
        health.isSupabase = hosting::hasSupabaseRoles(backend);
    });
    {
        const auto place = target.connections->budget().take(ConnectionBudget::Use::Review);
        health.admitsAnyone = hosting::admitsAnyone(target.url, target.connections->applicationName());
    }
    auto readiness = twin::tryOut(*target.twin, stop);
    health.hasTwin = readiness.isReady;
    health.twinNote = std::move(readiness.note);
    return health;
}

} // namespace

AccessService::AccessService(const Services& services)
    : m_services(services)
{
}

bool AccessService::serve(const control::CallBody& call, const Answered& answer)
{
    if (const auto* check = std::get_if<control::CheckTarget>(&call)) {
        const auto checkRules = [stop = m_services.stopping](const Target& target, const std::filesystem::path& rules) {
            const auto claim = target.rightOfWay->claim();
            return access::checkTarget(review::rulesAt(rules), *target.twin, stop);
        };
        inquire(check->target, checkRules, answer);
    } else if (const auto* draft = std::get_if<control::DraftRules>(&call)) {
        inquire(draft->target, draftRulesOf, answer);
    } else if (const auto* examine = std::get_if<control::ExamineTarget>(&call)) {
        const auto examineHealth = [stop = m_services.stopping](const Target& target, const std::filesystem::path&) {
            return healthOf(target, stop);
        };
        inquire(examine->target, examineHealth, answer);
    } else {
        return false;
    }
    return true;
}

std::vector<control::TargetInfo> AccessService::targets() const
{
    std::vector<control::TargetInfo> known;
    known.reserve(m_services.config.targets.size());
    for (const auto& [name, target] : m_services.config.targets) {
        known.push_back({name, target.environment, target.accessRules.has_value()});
    }
    return known;
}

void AccessService::inquire(const std::string& target, Inquiry inquiry, const Answered& answer)
{
    const auto found = m_services.targets.find(target);
    if (found == m_services.targets.end()) {
        answer(control::Failure{control::Failure::Cause::NotFound,
                                fmt::format("This gate has no target named {}.", target)});
        return;
    }
    m_inquiring.post([ask = std::move(inquiry), answer, asked = found->second,
                      rules = m_services.config.targets.at(target).accessRules.value_or("")] {
        try {
            answer(ask(asked, rules));
        } catch (const std::exception& error) {
            answer(control::Failure{control::Failure::Cause::Internal, error.what()});
        }
    });
}

} // namespace countersign::server
