#pragma once

#include "profile/ObjectStore.h"

#include <set>
#include <string_view>

namespace countersign::access {

/// What policies and rules say about the paths in one bucket.
struct PathHints {
    /// The type that a policy casts a folder's name to. A folder of any other form would make it fail.
    enum class Cast { None, Uuid, Integer };

    /// Literals, as written: those that may name a folder or a file, and those that may be a file's ending.
    std::set<std::string> words;
    std::set<std::string> endings;
    Cast cast = Cast::None;

    /// Where only one side casts, only its words can be folders.
    void add(const PathHints& more);
};

/// Which buckets and files to generate.
struct StorePlan {
    const profile::ObjectStore* store = nullptr;
    /// The buckets that are named.
    std::map<std::string, PathHints> buckets;
    /// From code that names none.
    PathHints anywhere;

    /// Takes in a policy, a rule or a routine's body. A wrong guess costs rows or makes a gap, and hides no fault.
    void read(std::string_view text);
};

} // namespace countersign::access
