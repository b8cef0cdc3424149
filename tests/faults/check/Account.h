#pragma once

#include "faults/load/Mark.h"
#include "ledger/Event.h"

namespace countersign::faults {

/// What the ledger says of one request.
struct Story {
    int openings = 0;
    /// The gate's start after which it was opened, counted from 1.
    int life = 0;
    std::string document;
    std::set<Mark> marks;
    /// The bytes of those that were accepted.
    std::vector<std::string> decisions;
    int runs = 0;
    std::vector<model::RequestState> outcomes;
    /// A later gate decided it, ran it, or served an agent while it was still open.
    bool hasOutlivedItsGate = false;

    [[nodiscard]] bool endedAs(model::RequestState state) const { return !outcomes.empty() && outcomes[0] == state; }
};

/// The ledger's events, sorted by what they are about. It does without the gate's own replay, which is under test.
struct Account {
    explicit Account(const std::vector<ledger::Event>& events);

    /// How many of the requests for that change satisfy the predicate.
    [[nodiscard]] std::size_t count(const Mark& mark, const std::function<bool(const Story&)>& predicate) const;

    std::map<model::RequestId, Story> stories;
    std::multimap<Mark, model::RequestId> requestsOfMark;
    std::multiset<Mark> passedWrites;
    std::set<std::string> questions;
    std::set<std::string> answeredQuestions;
};

} // namespace countersign::faults
