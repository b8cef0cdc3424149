#include "model/FreezeJson.h"

namespace countersign::model {

void to_json(Json& json, const StandingFreeze& freeze)
{
    json = {{"id", freeze.id},
            {"agent", freeze.agent},
            {"approver", freeze.approver},
            {"reason", freeze.reason},
            {"since", freeze.since}};
}

void from_json(const Json& json, StandingFreeze& freeze)
{
    readMember(json, "id", freeze.id);
    readMember(json, "agent", freeze.agent);
    readMember(json, "approver", freeze.approver);
    readMember(json, "reason", freeze.reason);
    readMember(json, "since", freeze.since);
}

} // namespace countersign::model
