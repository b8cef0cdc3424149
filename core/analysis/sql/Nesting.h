#pragma once

#include <string_view>

namespace countersign::sql {

/// Whether libpg_query, which recurses without checking its stack, can be given this text. Judged from the tokens:
/// it overestimates the depth of the tree, except that flat lists and chains of AND or OR count for nothing.
bool isShallowEnoughToParse(std::string_view text);

} // namespace countersign::sql
