#pragma once

#include "model/Evidence.h"
#include "postgres/Backend.h"

namespace countersign::impact {

/// Gives the discards their bytes, and the work its rows, bytes, disk and duration, from the real tables. It waits
/// for no lock. Throws QueryError.
void addSizes(model::Impact& impact, postgres::Backend& target);

template <typename Items>
std::vector<std::string> relationsOf(const Items& items)
{
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) {
        names.push_back(item.relation);
    }
    return names;
}

/// A value of type text[].
std::string textArray(const std::vector<std::string>& items);

} // namespace countersign::impact
