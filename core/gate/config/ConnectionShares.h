#pragma once

#include <cstddef>

/// How a target's `max_connections` is divided. Each share is kept apart because one kind of work waits for another:
/// a session for its review and the catalog, a review for the twin, and any of them for a held transaction's locks.
namespace countersign::config::shares {

inline constexpr std::size_t lockChecks = 1;
inline constexpr std::size_t catalog = 1;
inline constexpr std::size_t reviews = 2;
/// It reads the catalog and runs pg_dump by turns.
inline constexpr std::size_t twin = 1;
inline constexpr std::size_t errands = 1;

/// Agents' sessions have the rest.
inline constexpr std::size_t reserved = lockChecks + catalog + reviews + twin + errands;

} // namespace countersign::config::shares
