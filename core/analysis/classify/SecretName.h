#pragma once

#include "catalog/Snapshot.h"

namespace countersign::classify {

/// An entry of a target's `sensitive` list, `schema.relation` or `schema.relation.column`. It views the entry's text.
struct SecretName {
    explicit SecretName(std::string_view entry);

    [[nodiscard]] bool existsIn(const catalog::Snapshot& snapshot) const;

    catalog::Name relation;
    std::optional<std::string_view> column;
};

} // namespace countersign::classify
