#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace countersign::server {

/// Keeps the gate within one target's `max_connections`, as config::shares divides it. Any thread may use it.
class ConnectionBudget : public std::enable_shared_from_this<ConnectionBudget> {
public:
    enum class Use {
        /// An agent's session, or the twin of its migration tool's rehearsal.
        Agent,
        /// It may also have a place that agents leave free.
        Errand,
        /// Reviews, the lookout and all else that can wait its turn.
        Review,
        Catalog,
        LockCheck
    };

    /// The right to one connection, for as long as a copy lasts.
    using Place = std::shared_ptr<void>;

    /// A lower limit closes nothing that is open.
    void setLimit(std::optional<std::size_t> limit);

    /// Null if there is no room.
    [[nodiscard]] Place tryTake(Use use);
    /// Blocks until there is room.
    [[nodiscard]] Place take(Use use);

    /// For an agent that found no room.
    [[nodiscard]] std::string describeShortage();

private:
    [[nodiscard]] bool hasRoomFor(Use use);
    [[nodiscard]] Place grant(Use use);

    std::mutex m_mutex;
    std::condition_variable m_freed;
    std::optional<std::size_t> m_limit;
    std::map<Use, std::size_t> m_taken;
};

} // namespace countersign::server
