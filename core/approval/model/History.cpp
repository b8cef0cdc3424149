#include "model/History.h"

#include <algorithm>

namespace countersign::model {

std::string_view nameOf(EntryKind value)
{
    constexpr std::array<std::string_view, entryKinds.size()> names{
        "request", "write", "read", "refusal", "failed_login", "configuration", "rules", "act", "drift", "gap", "gate"};
    return names.at(static_cast<std::size_t>(value));
}

template <>
std::optional<EntryKind> fromName<EntryKind>(std::string_view name)
{
    const auto* found = std::ranges::find(entryKinds, name, [](EntryKind kind) { return nameOf(kind); });
    return found == entryKinds.end() ? std::nullopt : std::optional(*found);
}

} // namespace countersign::model
