#include "impact/cost/Locks.h"

#include <algorithm>
#include <array>

namespace countersign::impact {

namespace {

struct LockTraits {
    std::string_view name;
    /// A mark for each mode that it conflicts with.
    std::string_view conflicts;
};

constexpr std::array<LockTraits, 8> lockTraits{{
    {"AccessShareLock", ".......X"},
    {"RowShareLock", "......XX"},
    {"RowExclusiveLock", "....XXXX"},
    {"ShareUpdateExclusiveLock", "...XXXXX"},
    {"ShareLock", "..XX.XXX"},
    {"ShareRowExclusiveLock", "..XXXXXX"},
    {"ExclusiveLock", ".XXXXXXX"},
    {"AccessExclusiveLock", "XXXXXXXX"},
}};

const LockTraits& traitsOf(LockMode mode)
{
    return lockTraits.at(static_cast<std::size_t>(mode));
}

} // namespace

std::optional<LockMode> lockModeNamed(std::string_view name)
{
    const auto* const found = std::ranges::find(lockTraits, name, &LockTraits::name);
    return found == lockTraits.end() ? std::nullopt : std::optional(static_cast<LockMode>(found - lockTraits.begin()));
}

bool conflicts(LockMode left, LockMode right)
{
    return traitsOf(left).conflicts.at(static_cast<std::size_t>(right)) == 'X';
}

void Locks::add(const std::string& relation, LockMode mode)
{
    auto& strongest = m_modes.try_emplace(relation, mode).first->second;
    strongest = std::max(strongest, mode);
}

void Locks::add(const Locks& others)
{
    for (const auto& [relation, mode] : others.m_modes) {
        add(relation, mode);
    }
}

std::vector<model::Lock> Locks::list() const
{
    std::vector<model::Lock> locks;
    for (const auto& [relation, mode] : m_modes) {
        locks.push_back({relation, std::string(traitsOf(mode).name)});
    }
    std::ranges::stable_sort(locks, std::greater(), [](const model::Lock& lock) { return lockModeNamed(lock.mode); });
    return locks;
}

} // namespace countersign::impact
