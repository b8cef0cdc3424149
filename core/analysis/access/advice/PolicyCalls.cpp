#include "access/advice/PolicyCalls.h"

#include <algorithm>
#include <string>
#include <vector>

namespace countersign::access {

bool callsForEachRow(std::string_view tree, std::string_view function)
{
    const std::string call = "{FUNCEXPR :funcid " + std::string(function) + ' ';
    // For each node that is open, whether it is a query that reads no table.
    std::vector<bool> isTableless;
    for (std::size_t at = 0; at < tree.size(); ++at) {
        const std::string_view rest = tree.substr(at);
        if (rest.starts_with(call) && std::ranges::count(isTableless, true) == 0) {
            return true;
        }
        if (rest.starts_with('\\')) {
            ++at;
        } else if (rest.starts_with('{')) {
            isTableless.push_back(false);
        } else if (rest.starts_with('}') && !isTableless.empty()) {
            isTableless.pop_back();
        } else if (rest.starts_with(":rtable <>") && !isTableless.empty()) {
            isTableless.back() = true;
        }
    }
    return false;
}

} // namespace countersign::access
