#pragma once

#include "model/Evidence.h"

#include <map>

namespace countersign::impact {

/// PostgreSQL's table locks, weakest first.
enum class LockMode {
    AccessShare,
    RowShare,
    RowExclusive,
    ShareUpdateExclusive,
    Share,
    ShareRowExclusive,
    Exclusive,
    AccessExclusive
};

/// Takes the spelling of pg_locks. Nothing for a predicate lock, which blocks no one.
std::optional<LockMode> lockModeNamed(std::string_view name);

bool conflicts(LockMode left, LockMode right);

/// The strongest lock on each relation.
class Locks {
public:
    void add(const std::string& relation, LockMode mode);
    void add(const Locks& others);

    /// Strongest first.
    [[nodiscard]] std::vector<model::Lock> list() const;

private:
    std::map<std::string, LockMode> m_modes;
};

} // namespace countersign::impact
