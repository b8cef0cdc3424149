#pragma once

#include "session/Host.h"

namespace countersign::session {

/// What migration tools' runs need from the rest of the gate. It outlasts every session, and it and its callbacks
/// belong to their thread.
class RunDesk {
public:
    virtual ~RunDesk() = default;

    /// Lets this agent in by the run's two database names, and makes its clone, which lasts until the rehearsal ends.
    /// `ready` is called once, if need be from within this call.
    virtual void open(const std::shared_ptr<MigrationRun>& run, const Terms& terms,
                      std::function<void(Trouble)> ready) = 0;
    /// Why a request that is running may begin nothing more: a freeze, or an approval that no longer counts.
    [[nodiscard]] virtual Trouble whyLapsed(const model::RequestId& id) = 0;
    virtual void finish(const model::RequestId& id, model::Outcome outcome, os::Job recorded) = 0;
};

} // namespace countersign::session
