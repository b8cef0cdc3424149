#pragma once

#include "gate/support/Gated.h"
#include "os/Files.h"

#include <fstream>

namespace countersign::test {

/// How long a test that is already failing waits for something to become true.
constexpr int patienceMilliseconds = 60'000;

inline bool mentions(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

/// Why a login fails, or nothing if it succeeds.
inline std::string loginError(const std::string& url)
{
    try {
        const postgres::Connection connection(url);
        return {};
    } catch (const postgres::ConnectionError& error) {
        return error.what();
    }
}

inline bool isSleeping(const Gated& gated)
{
    return gated.count("pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'") == "1";
}

/// The most memory that the gate has had resident.
inline std::size_t peakMegabytes(const Gate& gate)
{
    std::ifstream status("/proc/" + std::to_string(gate.processId()) + "/status");
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    status >> word;
    return std::stoul(word) / 1024;
}

} // namespace countersign::test
