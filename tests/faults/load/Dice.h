#pragma once

#include <algorithm>
#include <chrono>
#include <random>
#include <thread>

namespace countersign::faults {

/// One actor's seeded choices.
class Dice {
public:
    explicit Dice(std::uint64_t seed)
        : m_engine(seed)
    {
    }

    /// For another actor.
    Dice split() { return Dice(m_engine()); }

    int between(int least, int most) { return std::uniform_int_distribution(least, most)(m_engine); }
    bool oneIn(int odds) { return between(1, odds) == 1; }

    const auto& anyOf(const auto& items)
    {
        return items[std::uniform_int_distribution<std::size_t>(0, std::size(items) - 1)(m_engine)];
    }

    /// One of the items, each as likely as its member `weight` says.
    const auto& byWeight(const auto& items)
    {
        std::vector<double> weights;
        for (const auto& item : items) {
            weights.push_back(item.weight);
        }
        return items[std::discrete_distribution<std::size_t>(weights.begin(), weights.end())(m_engine)];
    }

    void shuffle(auto& items) { std::ranges::shuffle(items, m_engine); }

    void pauseUpTo(std::chrono::microseconds longest)
    {
        std::this_thread::sleep_for(std::chrono::microseconds(between(0, static_cast<int>(longest.count()))));
    }

private:
    std::mt19937_64 m_engine;
};

} // namespace countersign::faults
