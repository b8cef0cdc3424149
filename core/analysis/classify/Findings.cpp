#include "classify/Findings.h"

#include "classify/Settings.h"

#include <algorithm>

namespace countersign::classify {

void Findings::add(model::StatementClass statementClass, std::string reason)
{
    constexpr std::ptrdiff_t mostReasons = 8;
    Finding finding{statementClass, std::move(reason)};
    if (statementClass != model::StatementClass::Read && std::ranges::find(effects, finding) == effects.end() &&
        std::ranges::count(effects, statementClass, &Finding::statementClass) < mostReasons) {
        effects.push_back(std::move(finding));
    }
}

void Findings::addSecret(std::string reason)
{
    if (std::ranges::find(secrets, reason) == secrets.end()) {
        secrets.push_back(std::move(reason));
    }
}

model::StatementClass Findings::strictest() const
{
    const auto found = std::ranges::max_element(effects, {}, &Finding::statementClass);
    return found == effects.end() ? model::StatementClass::Read : found->statementClass;
}

bool Findings::has(model::StatementClass statementClass) const
{
    return std::ranges::find(effects, statementClass, &Finding::statementClass) != effects.end();
}

bool Findings::movesSearchPath() const
{
    return std::ranges::any_of(settings, classify::movesSearchPath);
}

std::string shown(std::string_view name)
{
    return '`' + std::string(name) + '`';
}

} // namespace countersign::classify
