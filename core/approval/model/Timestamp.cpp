#include "model/Timestamp.h"

#include <fmt/core.h>

#include <ctime>

namespace countersign::model {

std::string formatTime(os::Time time)
{
    const auto midnight = std::chrono::floor<std::chrono::days>(time);
    const std::chrono::year_month_day date(midnight);
    const std::chrono::hh_mm_ss clock(time - midnight);
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", static_cast<int>(date.year()),
                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), clock.hours().count(),
                       clock.minutes().count(), clock.seconds().count());
}

std::optional<os::Time> parseTime(std::string_view text)
{
    std::tm fields{};
    if (::strptime(std::string(text).c_str(), "%Y-%m-%dT%H:%M:%SZ", &fields) == nullptr) {
        return std::nullopt;
    }
    // The C library forgives a 30 February and missing zeros. The round trip does not.
    const os::Time time{std::chrono::seconds(::timegm(&fields))};
    return formatTime(time) == text ? std::optional(time) : std::nullopt;
}

} // namespace countersign::model
