#include "classify/SecretName.h"

namespace countersign::classify {

SecretName::SecretName(std::string_view entry)
{
    const std::size_t first = entry.find('.');
    const std::size_t second = entry.find('.', first + 1);
    relation = {entry.substr(0, first), entry.substr(first + 1, second - first - 1)};
    if (second != std::string_view::npos) {
        column = entry.substr(second + 1);
    }
}

bool SecretName::existsIn(const catalog::Snapshot& snapshot) const
{
    const catalog::Relation* found = snapshot.findRelation(relation, std::nullopt);
    return found != nullptr && (!column || found->column(*column) != nullptr);
}

} // namespace countersign::classify
