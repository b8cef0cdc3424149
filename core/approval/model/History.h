#pragma once

#include "model/Names.h"
#include "model/RequestRecord.h"

#include <array>

/// The ledger as an operator browses it: one line for each request, and one for each entry that belongs to none.
namespace countersign::model {

enum class EntryKind {
    Request,
    Write,
    Read,
    /// Of a statement, a decision or an act.
    Refusal,
    FailedLogin,
    /// The targets, agents and approvers.
    Configuration,
    Rules,
    Act,
    Drift,
    Gap,
    /// What the gate did by itself, such as starting and stopping.
    Gate
};

inline constexpr std::array entryKinds{EntryKind::Request, EntryKind::Write,       EntryKind::Read,
                                       EntryKind::Refusal, EntryKind::FailedLogin, EntryKind::Configuration,
                                       EntryKind::Rules,   EntryKind::Act,         EntryKind::Drift,
                                       EntryKind::Gap,     EntryKind::Gate};

std::string_view nameOf(EntryKind value);
template <>
std::optional<EntryKind> fromName<EntryKind>(std::string_view name);

/// An entry must meet all that is given. What is empty or absent asks for nothing.
struct HistoryFilter {
    /// Words that must all occur, in any order and case. It has no syntax.
    std::string text;
    std::optional<os::Time> since;
    /// Exclusive.
    std::optional<os::Time> until;
    /// Any of these.
    std::vector<EntryKind> kinds;
    std::string target;
    std::string agent;
    std::string approver;
    std::optional<StatementClass> statementClass;
    std::optional<Verdict> verdict;
    /// Where a request stands, which for a closed one is its outcome.
    std::optional<RequestState> state;

    bool operator==(const HistoryFilter&) const = default;
};

/// It is for finding one's way; nothing is signed from it. What does not apply is empty or absent.
struct HistoryLine {
    /// For a request, of the entry that opened it.
    std::int64_t sequence = 0;
    os::Time time;
    EntryKind kind = EntryKind::Gate;
    /// What happened, in the gate's own few words, such as "Login failed".
    std::string title;
    /// The start of the statement, the reason or the like. Anyone may have written it.
    std::string excerpt;
    std::string target;
    std::string agent;
    std::vector<std::string> approvers;
    std::optional<StatementClass> statementClass;
    std::optional<Verdict> verdict;
    /// Present exactly for EntryKind::Request.
    std::optional<RequestSummary> request;

    bool operator==(const HistoryLine&) const = default;
};

struct HistoryLines {
    /// Newest first.
    std::vector<HistoryLine> lines;
    bool hasMore = false;

    bool operator==(const HistoryLines&) const = default;
};

/// How many lines meet a filter, in periods of equal length. It has no periods where the time holds no entry at all.
struct Timeline {
    os::Time start;
    std::chrono::seconds step{};
    /// Oldest first. Their sum is the number of all lines that meet the filter.
    std::vector<std::int64_t> counts;

    bool operator==(const Timeline&) const = default;
};

/// The names that occur in the history, each list in order.
struct FilterChoices {
    std::vector<std::string> targets;
    std::vector<std::string> agents;
    std::vector<std::string> approvers;

    bool operator==(const FilterChoices&) const = default;
};

struct EntryFact {
    std::string label;
    std::string value;

    bool operator==(const EntryFact&) const = default;
};

/// The whole of an entry that is not a request. What does not apply is empty or absent.
struct EntryDetail {
    HistoryLine line;
    /// What the line does not tell, in the order to show it.
    std::vector<EntryFact> facts;
    std::vector<Statement> statements;
    /// For a fixed-width font: a rules file, counted reads, a refused attempt, or for a drift a unified diff.
    std::string text;
    /// Of an act, for the reader to verify.
    std::optional<AcceptedReceipt> receipt;
    std::optional<Access> access;

    bool operator==(const EntryDetail&) const = default;
};

} // namespace countersign::model
