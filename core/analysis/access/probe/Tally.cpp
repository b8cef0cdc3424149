#include "access/probe/Tally.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace countersign::access {

model::Ability Tally::ability() const
{
    if (reached.empty()) {
        if (isUntested) {
            return {model::Reach::Unknown, ""};
        }
        return error.empty() ? model::Ability{model::Reach::None, ""} : model::Ability{model::Reach::Error, error};
    }
    std::vector<std::string> details;
    if (!missed.empty() && ownerColumns && !ownerColumns->empty()) {
        details.emplace_back(ownRows);
    }
    if (lacksColumns && !columns.empty()) {
        details.push_back(fmt::format("only {}", fmt::join(columns, ", ")));
    }
    return {missed.empty() ? model::Reach::All : model::Reach::Some, fmt::to_string(fmt::join(details, ", "))};
}

std::string_view verbOf(model::Operation operation)
{
    constexpr std::array verbs{"read", "insert", "update", "delete", "call"};
    return verbs.at(static_cast<std::size_t>(operation));
}

} // namespace countersign::access
