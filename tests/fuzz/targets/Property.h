#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace countersign::fuzz {

inline void require(bool holds, const char* property)
{
    if (!holds) {
        throw std::logic_error(std::string("it does not hold that ") + property);
    }
}

/// What `parse` returns, or nothing if it throws a `Refusal`. Any other exception is a finding.
template <typename Refusal, typename Parse>
auto unlessRefused(Parse parse) -> std::optional<decltype(parse())>
{
    try {
        return parse();
    } catch (const Refusal&) {
        return std::nullopt;
    }
}

/// Removes from `text` all up to and including the first `separator`, and returns what stood before that.
inline std::string_view takeUpTo(std::string_view& text, char separator)
{
    const auto taken = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), taken.size() + 1));
    return taken;
}

/// Sizes of the pieces to deliver a stream in: single bytes, and a size that changes with every mutation.
inline std::array<std::size_t, 2> pieceSizesFor(std::string_view stream)
{
    return {1, 2 + std::hash<std::string_view>()(stream) % 61};
}

} // namespace countersign::fuzz
