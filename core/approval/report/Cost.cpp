#include "report/Cost.h"

#include "report/Wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace countersign::report {

Blocking blockingOf(const model::Lock& lock)
{
    static constexpr auto modes = std::to_array<std::pair<std::string_view, Blocking>>({
        {"AccessShareLock", Blocking::Nothing},
        {"RowShareLock", Blocking::Nothing},
        {"RowExclusiveLock", Blocking::Nothing},
        {"ShareUpdateExclusiveLock", Blocking::Nothing},
        {"ShareLock", Blocking::Writes},
        {"ShareRowExclusiveLock", Blocking::Writes},
        {"ExclusiveLock", Blocking::Writes},
        {"AccessExclusiveLock", Blocking::ReadsAndWrites},
    });
    const auto* found = std::ranges::find_if(modes, [&](const auto& mode) { return mode.first == lock.mode; });
    return found == modes.end() ? Blocking::Unknown : found->second;
}

Blocking blockingOf(const model::Impact& impact, std::string_view relation)
{
    Blocking most = Blocking::Nothing;
    for (const model::Lock& lock : impact.locks) {
        if (lock.relation == relation) {
            most = std::max(most, blockingOf(lock));
        }
    }
    return most;
}

std::string_view blockingText(Blocking blocking)
{
    switch (blocking) {
    case Blocking::Nothing:
        return "lets reads and writes go on";
    case Blocking::Writes:
        return "blocks writes";
    case Blocking::ReadsAndWrites:
        return "blocks reads and writes";
    case Blocking::Unknown:
        break;
    }
    return "may block others";
}

std::string sizeText(std::int64_t bytes)
{
    constexpr int step = 1024;
    if (bytes < step) {
        return quantity(bytes, "byte");
    }
    constexpr auto units = std::to_array<std::string_view>({"kB", "MB", "GB", "TB", "PB", "EB"});
    double size = static_cast<double>(bytes) / step;
    std::size_t unit = 0;
    for (; size >= step - 0.5; ++unit) {
        size /= step;
    }
    return fmt::format("{:.{}f} {}", size, size < 9.95 && unit > 0 ? 1 : 0, units.at(unit));
}

std::string durationText(std::int64_t seconds)
{
    constexpr std::int64_t minute = 60;
    constexpr std::int64_t hour = 60 * minute;
    if (seconds < 1) {
        return "under a second";
    }
    const auto inUnits = [seconds](std::int64_t unit, std::string_view noun) {
        return "roughly " + quantity(seconds / unit + (2 * (seconds % unit) >= unit ? 1 : 0), noun);
    };
    if (seconds < 2 * minute) {
        return inUnits(1, "second");
    }
    return seconds < 2 * hour ? inUnits(minute, "minute") : inUnits(hour, "hour");
}

std::string_view verbOf(model::WorkKind kind)
{
    if (kind == model::WorkKind::Rewrite) {
        return "Rewrite";
    }
    return kind == model::WorkKind::Scan ? "Scan" : "Index";
}

std::string estimatesText(const model::Work& work)
{
    std::string text = work.rows ? "about " + quantity(*work.rows, "row") : "an unknown number of rows";
    text += work.bytes ? " in " + sizeText(*work.bytes) : ", size unknown";
    if (work.extraDiskBytes.value_or(0) > 0) {
        text += fmt::format("; about {} of extra disk", sizeText(*work.extraDiskBytes));
    } else if (!work.extraDiskBytes && work.kind != model::WorkKind::Scan) {
        text += "; extra disk unknown";
    }
    return text + "; " + (work.seconds ? durationText(*work.seconds) : "duration unknown");
}

bool stallsOthers(const model::Work& work, const model::Impact& impact)
{
    constexpr std::int64_t manyRows = 100'000;
    constexpr std::int64_t manyBytes = std::int64_t{64} << 20;
    const bool isLarge = work.rows.value_or(0) >= manyRows || work.bytes.value_or(manyBytes) >= manyBytes;
    return isLarge && blockingOf(impact, work.relation) != Blocking::Nothing;
}

} // namespace countersign::report
