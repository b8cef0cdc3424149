#pragma once

#include "control/Messages.h"
#include "oversight/ActDesk.h"
#include "server/KeyRoll.h"
#include "server/Lookout.h"

namespace countersign::server {

/// Carries out acts, and checks and drafts rules on request. It belongs to the network thread, and must outlast that
/// thread's loop.
class AccessService {
public:
    /// It is called once, on any thread.
    using Answered = std::function<void(control::ReplyBody)>;

    AccessService(Services& services, Lookout& lookout);

    /// False if the call is none of its own.
    bool serve(const control::CallBody& call, const Answered& answer);

    [[nodiscard]] std::vector<control::TargetInfo> targets() const;
    [[nodiscard]] KeyRoll& keyRoll() { return m_keyRoll; }

private:
    using Inquiry = std::function<control::ReplyBody(const Target&, const std::filesystem::path& rules)>;

    void inquire(const std::string& target, Inquiry inquiry, const Answered& answer);
    void perform(const model::Receipt& receipt, const Answered& answer);
    [[nodiscard]] std::optional<signing::Refusal> objectionTo(const signing::VerifiedAct& act) const;
    void carryOut(const signing::VerifiedAct& act, const Answered& answer);
    void finishSaving(const signing::VerifiedAct& act, const access::RulesFile& saved, const Answered& answer);
    void refuseSaving(const signing::VerifiedAct& act, signing::Refusal refusal, const Answered& answer);
    /// Gives the request that supersedes it, or nothing if it is not pending.
    std::optional<model::RequestId> reviewAgain(const model::RequestId& id);
    void refuse(const signing::VerifiedAct& act, const signing::Refusal& refusal, const Answered& answer);

    Services& m_services;
    Lookout& m_lookout;
    oversight::ActDesk m_desk;
    KeyRoll m_keyRoll{m_services};
    /// One thread, so that no two acts start from the same file.
    os::WorkerPool m_saving{1};
    /// Of its own, so that these inquiries never use up the threads of reviews.
    os::WorkerPool m_inquiring{2};
};

} // namespace countersign::server
