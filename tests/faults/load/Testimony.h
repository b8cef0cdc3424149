#pragma once

#include "faults/load/Mark.h"
#include "model/Decision.h"

#include <mutex>

namespace countersign::faults {

/// What an agent learned of one sending of a change.
enum class Told { Committed, NotCommitted, Nothing };

/// What agents and approvers did and were told, by their own account.
struct Testimony {
    std::multimap<Mark, Told> sendings;
    /// The ids that agents were given.
    std::set<model::RequestId> requests;
    std::set<std::string> questions;

    /// The bytes of every decision that was signed, and of those that the gate said it accepted.
    std::set<std::string> signedDecisions;
    std::multiset<std::string> acceptedDecisions;
    std::size_t replays = 0;
    /// The questions whose answer the gate said it took.
    std::set<std::string> answeredQuestions;

    /// Each time that a client got neither a fitting answer nor a closed connection.
    std::vector<std::string> complaints;

    /// How many sendings of held changes are known to have committed.
    std::size_t heldCommits = 0;
    /// When the request that an approver saw last was made, by the gate's clock.
    os::Time lastCreated;
};

/// The testimony while many threads add to it.
class Diary {
public:
    /// Calls the function with the testimony, and returns its result.
    auto with(const auto& function)
    {
        const std::scoped_lock lock(m_mutex);
        return function(m_testimony);
    }

    void complain(const std::string& complaint)
    {
        with([&](Testimony& testimony) { testimony.complaints.push_back(complaint); });
    }

private:
    std::mutex m_mutex;
    Testimony m_testimony;
};

} // namespace countersign::faults
