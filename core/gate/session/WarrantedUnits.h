#pragma once

#include "session/Link.h"
#include "session/Warrant.h"

#include <list>

namespace countersign::session {

/// The warranted units whose fate is still open: the one being run, and those whose transaction has not ended.
/// Each gets its true outcome, even when the session is destroyed under it.
class WarrantedUnits {
public:
    explicit WarrantedUnits(Link& link);
    WarrantedUnits(const WarrantedUnits&) = delete;
    WarrantedUnits& operator=(const WarrantedUnits&) = delete;
    ~WarrantedUnits();

    [[nodiscard]] bool isEmpty() const { return m_entries.empty(); }
    /// That of the unit that is being run, if it has one.
    [[nodiscard]] const Warrant* current() const;
    [[nodiscard]] bool isCommitting() const { return m_isCommitting; }
    [[nodiscard]] bool isRecording() const { return m_unrecorded > 0; }

    void start(std::shared_ptr<Warrant> warrant);

    /// Around a statement of the current unit. With none, around work that any of the open ones may have put off,
    /// which counts against each. Both throw errors::Abort at a breach.
    Task<> measureFrom(std::optional<std::size_t> statement);
    Task<> measureTo();

    /// The current unit is about to write, at this position of the journal.
    void willWrite(std::size_t position);
    /// Throws errors::Abort if a warrant objects.
    void willCommit();
    void rolledBackTo(std::size_t position);
    void transactionEnded(bool isCommitted);
    void unitEnded();

private:
    struct Entry {
        std::shared_ptr<Warrant> warrant;
        bool isCurrent = true;
        bool isMeasured = false;
        /// The journal's positions of its first and last uncommitted writes.
        std::optional<std::pair<std::size_t, std::size_t>> uncommitted;
        bool hasCommitted = false;
        bool wasRolledBack = false;
        Trouble failure;
        /// As of the last measurement, since a worker may be using the warrant.
        std::vector<model::RowChange> rows;
        std::vector<model::RowChange> committedRows;

        [[nodiscard]] model::Outcome outcome() const;
        [[noreturn]] void giveUp(const review::Breach& breach);
    };

    using Check = std::function<std::optional<review::Breach>(Warrant&, postgres::Backend&)>;

    Task<> check(Entry& entry, Check step);
    void noteFailure(Entry& entry);
    void closeFinished();

    Link& m_link;
    std::list<Entry> m_entries;
    bool m_isCommitting = false;
    std::size_t m_unrecorded = 0;
};

} // namespace countersign::session
