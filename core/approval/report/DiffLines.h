#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace countersign::report {

struct DiffLine {
    enum class Kind { Title, Context, Removed, Added };

    Kind kind = Kind::Context;
    /// Already made visible.
    std::string text;
};

/// A unified diff for people: each object's three header lines become one title, and a gap between hunks an ellipsis.
std::vector<DiffLine> diffLines(std::string_view unifiedDiff);

} // namespace countersign::report
