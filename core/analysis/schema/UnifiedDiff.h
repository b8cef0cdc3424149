#pragma once

#include <string>

namespace countersign::schema {

struct DiffSide {
    std::string label;
    /// Each line ends in a newline.
    std::string text;
};

/// One hunk with all of both texts, since a definition is judged whole.
std::string unifiedDiff(const DiffSide& before, const DiffSide& after);

} // namespace countersign::schema
