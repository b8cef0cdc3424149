#pragma once

#include "drift/Sentinel.h"
#include "server/Services.h"

#include <deque>

namespace countersign::server {

/// Keeps a sentinel on each target, tells it what runs through the gate, and records what it sees. It belongs to the
/// network thread, and must outlast that thread's loop.
class Lookout {
public:
    explicit Lookout(Services& services);

    /// Where the last schema seen of each target is kept.
    static std::filesystem::path baselineFolder(const std::filesystem::path& stateDir) { return stateDir / "schemas"; }

    /// Follows the services' present targets.
    void configure();
    /// Blocks for a few seconds at most. What changes before a target's first look is not drift.
    void awaitFirstLooks();

    /// Records the rules if they are new, and closes the gaps that they cover.
    void noteRules(const std::string& target, const access::RulesFile& rules, const std::string& approver = {});

    /// The text of the target's rules when they had that digest, if that was lately.
    [[nodiscard]] std::optional<std::string> earlierRules(const std::string& target, const std::string& sha256) const;

private:
    struct Post {
        std::string url;
        std::shared_ptr<drift::Sentinel> sentinel;
    };

    [[nodiscard]] drift::Sentinel::Options optionsFor(const std::string& name, const Target& target);
    void follow(const model::RequestSummary& summary);
    void noteCheck(const std::string& target, const drift::Report& report);

    Services& m_services;
    /// For each target, the digest of the rules that the ledger last had.
    std::map<std::string, std::string> m_recordedRules;
    /// For each target, the last few versions of its rules, oldest first.
    std::map<std::string, std::deque<ledger::RulesChanged>> m_recentRules;
    std::map<std::string, Post> m_posts;
    std::shared_ptr<void> m_subscription;
};

} // namespace countersign::server
