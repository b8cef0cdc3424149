#include "report/TimeSpan.h"

#include "report/Wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::report {

std::string timeSpan(std::chrono::seconds span)
{
    const std::chrono::hh_mm_ss parts(std::max(span, std::chrono::seconds::zero()));
    if (parts.hours() >= std::chrono::days(2)) {
        return quantity(parts.hours() / std::chrono::days(1), "day");
    }
    if (parts.hours().count() > 0) {
        return fmt::format("{} h {} min", parts.hours().count(), parts.minutes().count());
    }
    return fmt::format("{}:{:02}", parts.minutes().count(), parts.seconds().count());
}

} // namespace countersign::report
