#pragma once

#include "session/CatalogView.h"
#include "session/Journal.h"
#include "session/Planner.h"
#include "session/Sender.h"
#include "session/Transaction.h"
#include "session/WarrantedUnits.h"

namespace countersign::session {

/// Takes planned steps to the server, each on its side of the wall, and sees their transaction to its end.
/// The batch and the plan must last until `finish` is done.
class Runner {
public:
    Runner(Link& link, Inbox& inbox, Names& names, CatalogView& catalog, Transaction& transaction);

    /// Runs the steps before `end`, all of which pass.
    Task<> pass(Batch& batch, const Plan& plan, std::size_t end);
    /// The only way to the server for a held statement. `lastCheck` comes first, and may update the plan or abort.
    Task<> runWarranted(Batch& batch, const Plan& plan, std::shared_ptr<Warrant> warrant, Task<> lastCheck);

    /// Ends the unit with this error, unless it has one already.
    Task<> fail(wire::Diagnostic error);
    /// Waits for all replies, and at a Query or a Sync ends the client's implicit transaction.
    Task<> finish(Unit::End end);
    /// Releases every lock of the transaction. A client that began it finds it still open, about to fail.
    Task<> rollBackFully();

    /// Only the target can tell what has become of the transaction's writes, be they approved or passed.
    [[nodiscard]] bool awaitsCommit() const { return m_commitsWrites || m_warranted.isCommitting(); }
    [[nodiscard]] const Journal& journal() const { return m_journal; }
    [[nodiscard]] const WarrantedUnits& warranted() const { return m_warranted; }

private:
    Task<> run(Batch& batch, const Plan& plan, std::size_t end);
    [[nodiscard]] std::size_t travellingTogether(const Batch& batch, std::size_t end) const;
    [[nodiscard]] bool isMeasured(const Step& step) const;
    void send(const Batch& batch, std::span<const Step> steps, Sender::Options options);
    void countIfRead(const Step& step);
    Task<> runMeasured(const Batch& batch, const Step& step);
    Task<> runAlone(const Batch& batch, const Step& step);
    Task<> runControl(const Batch& batch, const Step& step, bool wantsBlock);
    Task<> complete();
    Task<> prepareCommit();
    /// Both throw errors::Abort if the agent is frozen. The second makes that the end of the transaction.
    void checkMayWrite(const Batch& batch, const Step& step) const;
    void checkMayCommit();
    Task<> endImplicitTransaction();
    Task<> measure(Task<> measurement);
    void completed(const Step& step, std::string_view tag);
    void endTransaction(bool isCommitted);

    Link& m_link;
    Pipeline& m_pipeline;
    Inbox& m_inbox;
    Names& m_names;
    CatalogView& m_catalog;
    Transaction& m_transaction;
    Sender m_sender;
    Journal m_journal;
    WarrantedUnits m_warranted;

    /// Those of the plan that is being run.
    std::span<const model::Statement> m_statements;
    std::size_t m_sent = 0;
    std::size_t m_completed = 0;
    /// What comes next depends on how the last step went.
    bool m_mustSettle = false;
    bool m_isControlPending = false;
    bool m_hasCopied = false;
    /// A failure now is that of a commit, which ends the transaction.
    bool m_isCommitting = false;
    bool m_commitsWrites = false;
};

} // namespace countersign::session
