#include "config/Duration.h"

#include <array>
#include <charconv>

namespace countersign::config {

std::optional<std::chrono::milliseconds> parseDuration(std::string_view text)
{
    using namespace std::chrono_literals;
    constexpr std::array<std::pair<std::string_view, std::chrono::milliseconds>, 5> units{
        {{"ms", 1ms}, {"s", 1s}, {"m", 1min}, {"h", 1h}, {"d", 24h}}};
    constexpr std::chrono::milliseconds longest = std::chrono::days(3650);

    std::int64_t count = 0;
    const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error != std::errc() || count <= 0) {
        return std::nullopt;
    }
    for (const auto& [name, length] : units) {
        if (name == std::string_view(rest, text.data() + text.size()) && count <= longest / length) {
            return count * length;
        }
    }
    return std::nullopt;
}

} // namespace countersign::config
