#include "profile/TwinAllowances.h"

#include "catalog/Snapshot.h"

namespace countersign::profile {

bool TwinAllowances::isPlatforms(const catalog::EventTrigger& trigger, const catalog::Snapshot& snapshot) const
{
    const auto* const function = snapshot.function(trigger.function);
    return trigger.belongsToSuperuser && function != nullptr && eventTriggerSchemas.contains(function->schema);
}

} // namespace countersign::profile
