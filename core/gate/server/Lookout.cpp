#include "server/Lookout.h"

#include "config/Lookups.h"
#include "ledger/Reader.h"
#include "signing/Digest.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

namespace countersign::server {
namespace {

constexpr auto firstLookPatience = std::chrono::seconds(3);
constexpr std::size_t mostRecentRules = 64;

} // namespace

Lookout::Lookout(Services& services)
    : m_services(services)
    , m_subscription(services.queue.listen([this](const model::RequestSummary& summary) { follow(summary); }))
{
}

void Lookout::configure()
{
    std::map<std::string, Post> posts;
    for (const auto& [name, target] : m_services.targets) {
        if (!m_recordedRules.contains(name)) {
            const auto last = ledger::Reader(m_services.ledger.path()).lastRules(name);
            m_recordedRules[name] = last ? last->sha256 : "";
        }
        drift::Sentinel::Means means{target.twin, config::rulesFileOf(m_services.config, name)};
        if (const auto known = m_posts.find(name); known != m_posts.end() && known->second.url == target.url) {
            known->second.sentinel->configure(std::move(means));
            posts.insert(m_posts.extract(known));
        } else {
            posts[name] = {target.url, std::make_shared<drift::Sentinel>(optionsFor(name, target), std::move(means))};
        }
    }
    // Stopping a sentinel blocks.
    m_services.workers.reviewing.post([retired = std::exchange(m_posts, std::move(posts))] {});
}

void Lookout::awaitFirstLooks()
{
    const auto deadline = std::chrono::steady_clock::now() + firstLookPatience;
    for (const auto& [name, post] : m_posts) {
        post.sentinel->awaitFirstLook(deadline);
    }
}

drift::Sentinel::Options Lookout::optionsFor(const std::string& name, const Target& target)
{
    const auto& post = m_services.networkThread;
    return {.target = name,
            .baselineFile = baselineFolder(m_services.config.stateDir) / (signing::sha256Hex(name) + ".cbor"),
            .identity = m_services.key.keyedDigest(target.url),
            .read = [connections = target.connections](const auto& job) { connections->read(job); },
            .rightOfWay = target.rightOfWay,
            .rulesRead =
                [this, name, post](access::RulesFile rules) {
                    post([this, name, read = std::move(rules)] { noteRules(name, read); });
                },
            .checked =
                [this, name, post](drift::Report report) {
                    post([this, name, made = std::move(report)] { noteCheck(name, made); });
                }};
}

void Lookout::follow(const model::RequestSummary& summary)
{
    const auto post = m_posts.find(summary.target);
    if (post == m_posts.end()) {
        return;
    }
    auto& sentinel = *post->second.sentinel;
    if (summary.state == model::RequestState::Reviewing && summary.statementClass > model::StatementClass::Write) {
        sentinel.hurry();
    } else if (summary.state == model::RequestState::Running) {
        sentinel.runStarted(m_services.queue.record(summary.id).value().document.value());
    } else if (model::isFinal(summary.state)) {
        sentinel.runEnded(summary.id);
    }
}

void Lookout::noteRules(const std::string& target, const access::RulesFile& rules, const std::string& approver)
{
    if (std::exchange(m_recordedRules[target], rules.sha256) != rules.sha256) {
        m_services.ledger.append(ledger::RulesChanged{target, rules.sha256, rules.text});
    }
    auto& recent = m_recentRules[target];
    std::erase_if(recent, [&](const auto& version) { return version.sha256 == rules.sha256; });
    recent.push_back({target, rules.sha256, rules.text});
    if (recent.size() > mostRecentRules) {
        recent.pop_front();
    }
    if (rules.mistake) {
        spdlog::warn("Target {}: {}", target, rules.describe(*rules.mistake));
    }
    m_services.gaps.noteRules(target, rules, approver);
}

std::optional<std::string> Lookout::earlierRules(const std::string& target, const std::string& sha256) const
{
    if (sha256.empty()) {
        return std::string();
    }
    const auto recent = m_recentRules.find(target);
    if (recent == m_recentRules.end()) {
        return std::nullopt;
    }
    const auto version = std::ranges::find(recent->second, sha256, &ledger::RulesChanged::sha256);
    return version != recent->second.end() ? std::optional(version->text) : std::nullopt;
}

void Lookout::noteCheck(const std::string& target, const drift::Report& report)
{
    if (!report.diff.empty()) {
        spdlog::warn("Target {}: its schema changed around the gate", target);
        m_services.ledger.append(ledger::SchemaDrifted{target, report.diff, report.news});
    }
    if (report.whole) {
        m_services.gaps.noteCheck(target, *report.whole);
    }
    m_services.gaps.noteDrift(target, report.diff, report.news);
}

} // namespace countersign::server
