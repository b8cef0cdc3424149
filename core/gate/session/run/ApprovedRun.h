#pragma once

#include "review/RunGuard.h"
#include "session/Warrant.h"
#include "session/run/RunDesk.h"
#include "session/run/RunScript.h"

namespace countersign::session {

/// A person's approval of a script, spent one unit after another. One guard counts for all of them, and the first
/// unit that is not committed ends it.
class ApprovedRun : public std::enable_shared_from_this<ApprovedRun> {
public:
    /// Throws std::logic_error for a rejection.
    ApprovedRun(RunDesk& desk, signing::VerifiedReceipt receipt, RunScript script, classify::CatalogChange foreseen);

    [[nodiscard]] const model::Request& request() const { return m_receipt.request(); }
    [[nodiscard]] const RunScript& script() const { return m_script; }
    [[nodiscard]] bool hasStarted() const { return m_admitted > 0; }
    /// Present once the ledger has been given it.
    [[nodiscard]] const std::optional<model::Outcome>& outcome() const { return m_outcome; }

    /// Leave for this unit, if it is the one that comes next. Otherwise null.
    std::shared_ptr<Warrant> admit(const SentUnit& unit, const std::string& connection);
    /// Ends it if the approval no longer counts.
    void checkApproval();
    /// Nothing more is admitted or committed. `why` is a sentence.
    void stop(std::string why);

private:
    class PartWarrant;

    [[nodiscard]] bool isStopped() const { return m_failure || m_hasLostWork; }
    [[nodiscard]] bool isNext(const SentUnit& unit) const;
    void finishPart(const model::Outcome& outcome, std::size_t writes, os::Job recorded);
    void concludeIfDue(os::Job recorded);
    [[nodiscard]] model::Outcome conclusion() const;

    RunDesk& m_desk;
    signing::VerifiedReceipt m_receipt;
    RunScript m_script;
    /// Used by one worker at a time, since only one connection has units open.
    review::RunGuard m_guard;
    /// The place after the last write that has begun.
    std::size_t m_reached = 0;

    std::size_t m_admitted = 0;
    std::size_t m_open = 0;
    std::string m_writer;
    std::size_t m_committedParts = 0;
    std::size_t m_committedWrites = 0;
    bool m_hasCommitted = false;
    bool m_hasLostWork = false;
    std::vector<model::RowChange> m_rows;
    Trouble m_failure;
    bool m_isInDoubt = false;
    bool m_isConcluded = false;
    std::optional<model::Outcome> m_outcome;
};

} // namespace countersign::session
