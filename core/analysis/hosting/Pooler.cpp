#include "hosting/Pooler.h"

#include <fmt/core.h>

namespace countersign::hosting {
namespace {

/// In a busy pool, one round could meet the same backends by chance.
constexpr int trialRounds = 3;

std::string backendOf(postgres::Connection& connection)
{
    return connection.query("SELECT pg_catalog.pg_backend_pid()").rows.at(0).at(0).value_or("");
}

} // namespace

Route examineRoute(postgres::Connection& connection, std::string_view url)
{
    const auto backend = backendOf(connection);
    // A pooler makes up the process id in its cancel keys.
    if (backend == std::to_string(connection.processId())) {
        return Route::Direct;
    }
    postgres::Connection other(url);
    for (int round = 0; round < trialRounds; ++round) {
        // A pool that takes its backends in turn fails the first test, and one that reuses the latest the second.
        if (backendOf(connection) != backend || backendOf(other) == backend) {
            throw postgres::ConnectionError(fmt::format("the URL {}", transactionPoolerFault));
        }
    }
    return Route::SessionPooler;
}

} // namespace countersign::hosting
