#pragma once

#include "os/Clock.h"

#include <QString>

#include <optional>

namespace countersign::ui {

/// `until` is the first moment after it. An absent end is open.
struct Period {
    std::optional<os::Time> since;
    std::optional<os::Time> until;

    bool operator==(const Period&) const = default;
};

/// `2026-03-01 10:00 to 11:00`, in local time and no finer than it has to be.
QString periodText(os::Time since, os::Time until);
/// Leaves out the present year.
QString shortPeriodText(os::Time since, os::Time until);

} // namespace countersign::ui
