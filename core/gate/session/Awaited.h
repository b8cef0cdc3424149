#pragma once

#include "os/Executor.h"

#include <memory>
#include <optional>

namespace countersign::session {

/// A value that another thread will provide.
template <typename Value>
class Awaited {
public:
    [[nodiscard]] std::function<void(Value)> provider(os::Executor sessionThread) const
    {
        return [slot = m_slot, post = std::move(sessionThread)](Value value) {
            post([slot, provided = std::move(value)]() mutable { *slot = std::move(provided); });
        };
    }

    [[nodiscard]] bool isReady() const { return m_slot->has_value(); }
    Value take() { return std::move(**m_slot); }

private:
    std::shared_ptr<std::optional<Value>> m_slot = std::make_shared<std::optional<Value>>();
};

} // namespace countersign::session
