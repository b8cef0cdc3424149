#pragma once

#include "review/Breach.h"
#include "session/Errors.h"
#include "session/Host.h"

namespace countersign::session {

/// The operator's leave for one unit that would otherwise be held, with the limits that its execution must keep.
class Warrant {
public:
    virtual ~Warrant() = default;

    /// As the client is told of it: `request k3v9x2m7q4td8rwa`.
    [[nodiscard]] virtual std::string name() const = 0;
    /// It lets the unit run outside a transaction, uncapped.
    [[nodiscard]] virtual bool runsAlone() const = 0;
    [[nodiscard]] virtual bool hasPassword() const = 0;
    /// What the client is told when the unit is rolled back.
    [[nodiscard]] virtual wire::Diagnostic errorFor(const review::Breach& breach, bool hasCommittedPart)
    {
        return errors::rolledBack(name(), breach.message, hasCommittedPart);
    }

    /// These three are as in review::RunGuard, and `statement` counts from the start of the unit. The first two are
    /// called on a worker.
    [[nodiscard]] virtual std::optional<review::Breach> before(postgres::Backend& backend,
                                                               std::optional<std::size_t> statement) = 0;
    [[nodiscard]] virtual std::optional<review::Breach> after(postgres::Backend& backend) = 0;
    [[nodiscard]] virtual std::vector<model::RowChange> rows() const = 0;

    /// The last word before a transaction commits what the unit has written.
    [[nodiscard]] virtual std::optional<review::Breach> objectionToCommit() const { return std::nullopt; }
    /// Some of what the unit has written was committed, or was rolled back.
    virtual void noteFate(bool /*isCommitted*/) {}

    /// Called once, when the unit's last transaction has ended. `recorded` may be empty.
    virtual void finish(Host& host, model::Outcome outcome, os::Job recorded) = 0;
};

} // namespace countersign::session
