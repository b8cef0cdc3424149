#pragma once

#include "model/Request.h"
#include "wire/Backend.h"
#include "wire/Startup.h"

#include <functional>
#include <memory>

namespace countersign::session {

/// What the gate's own functions need from beyond their session. Each call is for the session's agent, and responds
/// once, on any thread.
class Desk {
public:
    /// The function's JSON value, or its error.
    using Reply = std::variant<std::string, wire::Diagnostic>;
    using Respond = std::function<void(Reply)>;

    virtual ~Desk() = default;

    virtual void request(const model::RequestId& id, Respond respond) = 0;
    /// `settings` are those that the client has changed since it logged in. Dropping the result cancels the
    /// submission, unless that has made its request already.
    [[nodiscard]] virtual std::shared_ptr<void> submit(std::string sql, const wire::Parameters& settings,
                                                       Respond respond) = 0;
    /// Responds as `request` does. A request that has begun to run, or has ended, stays as it is.
    virtual void withdraw(const model::RequestId& id, Respond respond) = 0;
    virtual void rules(Respond respond) = 0;
    virtual void advisors(model::LintCategory category, Respond respond) = 0;
    virtual void ask(const std::string& question, Respond respond) = 0;
    virtual void question(const std::string& id, Respond respond) = 0;
};

} // namespace countersign::session
