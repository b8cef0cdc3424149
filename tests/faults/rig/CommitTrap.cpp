#include "faults/rig/CommitTrap.h"

#include <utility>

namespace countersign::faults {
namespace {

using namespace std::string_view_literals;

/// The gate sends this before it commits what was approved, and before no other commit of this workload.
constexpr auto lastCheck = "SET CONSTRAINTS ALL IMMEDIATE"sv;
/// Both the end of the statement and the server's tag for it.
constexpr auto commitWord = "COMMIT\0"sv;
constexpr auto rollbackWord = "ROLLBACK\0"sv;

} // namespace

Relay::Tap CommitTrap::tap()
{
    return [this, isApproved = false](Relay::Direction direction, std::string_view bytes) mutable {
        const auto has = [bytes](std::string_view text) { return bytes.find(text) != std::string_view::npos; };
        const bool isReply = direction == Relay::Direction::ToClient;
        isApproved = (isApproved || has(lastCheck)) && !has(rollbackWord);
        if (!isApproved || !has(commitWord)) {
            return Relay::Fate::Forward;
        }
        isApproved = !isReply;
        return pass(isReply ? Moment::After : Moment::Before);
    };
}

void CommitTrap::arm(Moment moment)
{
    const std::scoped_lock lock(m_mutex);
    m_armedFor = moment;
}

bool CommitTrap::hasCaught() const
{
    const std::scoped_lock lock(m_mutex);
    return m_caught != nullptr;
}

void CommitTrap::release(Relay::Fate fate)
{
    const std::scoped_lock lock(m_mutex);
    m_armedFor.reset();
    if (m_caught != nullptr) {
        *std::exchange(m_caught, nullptr) = fate;
        m_released.notify_all();
    }
}

Relay::Fate CommitTrap::pass(Moment moment)
{
    std::unique_lock lock(m_mutex);
    if (m_armedFor != moment) {
        return Relay::Fate::Forward;
    }
    m_armedFor.reset();
    std::optional<Relay::Fate> fate;
    m_caught = &fate;
    m_released.wait(lock, [&] { return fate.has_value(); });
    return *fate;
}

} // namespace countersign::faults
