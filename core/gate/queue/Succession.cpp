#include "queue/Succession.h"

namespace countersign::queue {
namespace {

/// Stored ledgers have these words.
constexpr std::string_view successionWords = "The access rules changed, so it is superseded by request ";

} // namespace

std::string whySuperseded(const model::RequestId& successor)
{
    return std::string(successionWords) + successor + '.';
}

std::optional<model::RequestId> successorIn(const model::Outcome& outcome)
{
    if (outcome.state != model::RequestState::Withdrawn || !outcome.detail.starts_with(successionWords)) {
        return std::nullopt;
    }
    const auto rest = outcome.detail.substr(successionWords.size());
    return rest.substr(0, rest.find('.'));
}

} // namespace countersign::queue
