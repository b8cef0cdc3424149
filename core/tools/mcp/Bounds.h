#pragma once

#include "mcp/JsonRpc.h"

namespace countersign::mcp {

/// The object as it is if it fits. Otherwise its longest texts and lists are shortened, and `truncated` says so.
Json bounded(Json object, std::size_t bytes);

/// Between two marks that the data cannot contain, since it cannot know them, and with a warning on either side.
std::string markedAsUntrusted(std::string_view data);

} // namespace countersign::mcp
