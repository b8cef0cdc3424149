#pragma once

#include "ledger/Event.h"
#include "ledger/LedgerError.h"
#include "model/History.h"

#include <filesystem>
#include <memory>

namespace countersign::ledger {

class Database;
class Finder;

struct GapRecord {
    /// As it was last seen.
    model::Gap gap;
    /// Absent while it is open. For an answered question, `reason` is the answer.
    std::optional<GapClosed> closure;
};

/// Reads a ledger, beside its writer or without one. One thread at a time may use it. Every call may wait for the
/// disk, and throws LedgerError.
class Reader {
public:
    explicit Reader(const std::filesystem::path& file);
    ~Reader();

    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;

    /// Requests in any state, newest first; with `before`, only those opened earlier than that one.
    [[nodiscard]] std::vector<model::RequestSummary> history(std::size_t limit,
                                                             const std::optional<model::RequestId>& before = {}) const;
    [[nodiscard]] std::optional<model::RequestRecord> record(const model::RequestId& id) const;
    /// The requests that have no outcome, oldest first.
    [[nodiscard]] std::vector<model::RequestSummary> unclosed() const;
    /// Oldest first, starting after that sequence number.
    [[nodiscard]] std::vector<Entry> entries(std::int64_t after, std::size_t limit) const;

    /// With `before`, only lines of a lower sequence number.
    [[nodiscard]] model::HistoryLines search(const model::HistoryFilter& filter, std::size_t limit,
                                             std::optional<std::int64_t> before = {}) const;
    [[nodiscard]] model::Timeline timeline(const model::HistoryFilter& filter, std::size_t mostPeriods) const;
    [[nodiscard]] model::FilterChoices filterChoices() const;
    /// Absent unless the entry is a line of the history. Of a request, it has only the line.
    [[nodiscard]] std::optional<model::EntryDetail> detail(std::int64_t sequence) const;

    /// The accepted decisions and acts and the outcomes from that time on, newest first.
    [[nodiscard]] std::vector<Entry> rulingsSince(os::Time since) const;

    /// The gaps that no entry has closed, the one last seen last.
    [[nodiscard]] std::vector<model::Gap> openGaps() const;
    [[nodiscard]] std::optional<GapRecord> gap(const std::string& id) const;
    /// Of every act that was accepted.
    [[nodiscard]] std::vector<std::string> usedNonces() const;
    /// Oldest first.
    [[nodiscard]] std::vector<ActAccepted> acceptedActs() const;
    [[nodiscard]] std::optional<RulesChanged> lastRules(const std::string& target) const;
    [[nodiscard]] std::optional<DigestSent> lastDigest() const;
    [[nodiscard]] std::optional<ConfigurationLoaded> lastConfiguration() const;

private:
    [[nodiscard]] model::RequestSummary summary(const model::RequestId& id) const;

    std::unique_ptr<Database> m_database;
    std::unique_ptr<Finder> m_finder;
};

} // namespace countersign::ledger
