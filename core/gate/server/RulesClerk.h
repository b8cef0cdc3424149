#pragma once

#include "server/Lookout.h"

namespace countersign::server {

/// Saves the rules that an approver has signed, and has their request reviewed again. It belongs to the network thread,
/// and must outlast that thread's loop.
class RulesClerk {
public:
    /// What to tell the signer, or why nothing was saved.
    using Result = std::variant<std::string, signing::Refusal>;

    RulesClerk(Services& services, Lookout& lookout);

    [[nodiscard]] std::optional<signing::Refusal> objectionTo(const model::SaveRules& deed) const;

    /// For the deed of an act that is on disk. `done` is called once, on the network thread.
    void save(const model::SaveRules& deed, const std::string& approver, const std::function<void(Result)>& done);

private:
    std::string finishSaving(const model::SaveRules& deed, const std::string& approver, const access::RulesFile& saved);
    signing::Refusal refuseSaving(const model::SaveRules& deed, signing::Refusal refusal);
    /// Gives the request that supersedes it, or nothing if it is not pending.
    std::optional<model::RequestId> reviewAgain(const model::RequestId& id);

    Services& m_services;
    Lookout& m_lookout;
    /// One thread, so that no two acts start from the same file.
    os::WorkerPool m_saving{1};
};

} // namespace countersign::server
