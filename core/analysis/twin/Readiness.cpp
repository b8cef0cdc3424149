#include "twin/Readiness.h"

namespace countersign::twin {

Readiness tryOut(Twin& twin, const std::stop_token& stop)
{
    constexpr auto patience = std::chrono::seconds(30);
    const auto deadline = std::chrono::steady_clock::now() + patience;
    CloneResult result = twin.clone({.patience = patience}, stop);
    if (auto* const clone = std::get_if<Clone>(&result)) {
        twin.retire(std::move(*clone));
        return {true};
    }
    if (std::chrono::steady_clock::now() >= deadline) {
        return {};
    }
    return {false, std::get<Unavailable>(std::move(result)).note};
}

} // namespace countersign::twin
