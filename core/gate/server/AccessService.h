#pragma once

#include "control/Messages.h"
#include "server/Services.h"

namespace countersign::server {

/// Checks and drafts rules, and examines targets. It belongs to the network thread, and must outlast that thread's
/// loop.
class AccessService {
public:
    /// It is called once, on any thread.
    using Answered = std::function<void(control::ReplyBody)>;

    explicit AccessService(const Services& services);

    /// False if the call is none of its own.
    bool serve(const control::CallBody& call, const Answered& answer);

    [[nodiscard]] std::vector<control::TargetInfo> targets() const;

private:
    using Inquiry = std::function<control::ReplyBody(const Target&, const std::filesystem::path& rules)>;

    void inquire(const std::string& target, Inquiry inquiry, const Answered& answer);

    const Services& m_services;
    /// Of its own, so that these inquiries never use up the threads of reviews.
    os::WorkerPool m_inquiring{2};
};

} // namespace countersign::server
