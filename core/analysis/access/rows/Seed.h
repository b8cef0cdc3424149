#pragma once

#include <cstdint>
#include <string_view>

namespace countersign::access::rows {

/// Stands in for a random generator, so that each choice depends on its own circumstances and on no earlier draw.
using Seed = std::uint64_t;

/// SplitMix64's finaliser.
constexpr Seed mix(Seed seed, std::uint64_t value)
{
    seed = (seed * 0x9e3779b97f4a7c15U) + value + 1;
    seed = (seed ^ (seed >> 30U)) * 0xbf58476d1ce4e5b9U;
    seed = (seed ^ (seed >> 27U)) * 0x94d049bb133111ebU;
    return seed ^ (seed >> 31U);
}

constexpr Seed mix(Seed seed, std::string_view text)
{
    for (const char c : text) {
        seed = mix(seed, static_cast<unsigned char>(c));
    }
    return mix(seed, text.size());
}

} // namespace countersign::access::rows
