#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>

namespace countersign::drift {

/// A twin serves one thread at a time, so checks that nobody is waiting for give way to reviews. Any thread may use it.
class RightOfWay {
public:
    /// Stops the check that is under way, and keeps others off for as long as the result is kept, which must not
    /// outlive this object.
    [[nodiscard]] std::shared_ptr<void> claim();

    /// What the next claim will stop. Absent while there is a claim.
    [[nodiscard]] std::optional<std::stop_source> borrow();

private:
    std::mutex m_mutex;
    std::size_t m_claims = 0;
    std::stop_source m_borrower;
};

} // namespace countersign::drift
