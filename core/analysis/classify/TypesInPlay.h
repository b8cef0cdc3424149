#pragma once

#include "catalog/Snapshot.h"

#include <set>

namespace countersign::classify {

/// The database's own types that a statement could come across. The gate does not work out the type of every
/// expression; this is enough to rule out the casts and overloads that have nothing to do with a statement.
class TypesInPlay {
public:
    explicit TypesInPlay(const catalog::Snapshot& snapshot)
        : m_snapshot(snapshot)
    {
    }

    /// Each takes in the types that this one is made of, too.
    void addValue(catalog::Oid type);
    void addTarget(catalog::Oid type);
    void addExplicitTarget(catalog::Oid type);

    /// Whether some value could be passed where this type is wanted, literals aside.
    [[nodiscard]] bool canSupply(catalog::Oid type) const;
    [[nodiscard]] bool canApply(const catalog::Cast& cast) const;
    [[nodiscard]] const std::set<catalog::Oid>& values() const { return m_values; }

private:
    void addTo(std::set<catalog::Oid>& types, catalog::Oid type) const;
    [[nodiscard]] bool hasValue(catalog::Oid type) const;

    const catalog::Snapshot& m_snapshot;
    std::set<catalog::Oid> m_values;
    std::set<catalog::Oid> m_targets;
    std::set<catalog::Oid> m_explicitTargets;
};

/// The OIDs of built-in types never change.
namespace types {
inline constexpr catalog::Oid integer = 23;
inline constexpr catalog::Oid text = 25;
inline constexpr catalog::Oid json = 114;
inline constexpr catalog::Oid unknown = 705;
inline constexpr catalog::Oid varchar = 1043;
} // namespace types

} // namespace countersign::classify
