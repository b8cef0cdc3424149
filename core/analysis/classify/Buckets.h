#pragma once

#include "profile/ObjectStore.h"
#include "sql/Node.h"

#include <set>

namespace countersign::classify {

/// Ends the reason of each statement that is held for this.
inline constexpr std::string_view opensBucket = "may make a bucket public";

/// The buckets whose files a statement may hand to everyone.
struct OpenedBuckets {
    /// As the statement spells them.
    std::set<std::string> names;
    /// It may open some that it does not spell out.
    bool hasOthers = false;

    [[nodiscard]] bool isEmpty() const { return names.empty() && !hasOthers; }
};

/// For a statement that is known to store rows in the table of buckets. The result is empty only where its own text
/// shows that each such row is private or stays as public as it was.
OpenedBuckets bucketsOpenedBy(sql::Node tree, const profile::ObjectStore& store);

} // namespace countersign::classify
