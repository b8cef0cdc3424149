#include "drift/RightOfWay.h"

namespace countersign::drift {

std::shared_ptr<void> RightOfWay::claim()
{
    const std::lock_guard lock(m_mutex);
    ++m_claims;
    m_borrower.request_stop();
    return {this, [](RightOfWay* way) {
                const std::lock_guard release(way->m_mutex);
                --way->m_claims;
            }};
}

std::optional<std::stop_source> RightOfWay::borrow()
{
    const std::lock_guard lock(m_mutex);
    if (m_claims > 0) {
        return std::nullopt;
    }
    m_borrower = {};
    return m_borrower;
}

} // namespace countersign::drift
