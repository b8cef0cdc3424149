#pragma once

#include "faults/rig/Relay.h"

#include <condition_variable>
#include <optional>

namespace countersign::faults {

/// Stops one commit of an approved statement between gate and target, so that a fault can strike at just that moment.
class CommitTrap {
public:
    enum class Moment {
        /// The gate has sent the COMMIT, and the target has not seen it.
        Before,
        /// The target has committed, and the gate has not heard of it.
        After,
    };

    /// For the relay in front of the target.
    [[nodiscard]] Relay::Tap tap();

    void arm(Moment moment);
    [[nodiscard]] bool hasCaught() const;
    /// Also disarms it.
    void release(Relay::Fate fate);

private:
    Relay::Fate pass(Moment moment);

    mutable std::mutex m_mutex;
    std::condition_variable m_released;
    std::optional<Moment> m_armedFor;
    /// Where the caught connection waits to read its fate.
    std::optional<Relay::Fate>* m_caught = nullptr;
};

} // namespace countersign::faults
