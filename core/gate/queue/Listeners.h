#pragma once

#include <functional>
#include <memory>
#include <vector>

namespace countersign::queue {

/// Those who want to hear of something, each for as long as it keeps its subscription. Only one thread may use it.
template <typename... News>
class Listeners {
public:
    using Listener = std::function<void(const News&...)>;

    [[nodiscard]] std::shared_ptr<void> add(Listener listener)
    {
        auto subscription = std::make_shared<Listener>(std::move(listener));
        std::erase_if(m_listeners, [](const auto& earlier) { return earlier.expired(); });
        m_listeners.emplace_back(subscription);
        return subscription;
    }

    void tell(const News&... news) const
    {
        // A copy, since a listener may add another.
        for (const auto& weak : std::vector(m_listeners)) {
            if (const auto listener = weak.lock()) {
                (*listener)(news...);
            }
        }
    }

private:
    std::vector<std::weak_ptr<Listener>> m_listeners;
};

} // namespace countersign::queue
