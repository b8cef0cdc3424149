#include "agent/Requests.h"

namespace countersign::agent {

model::RequestStatus submit(GateConnection& gate, const std::string& sql)
{
    return model::decodeRequestStatus(gate.value("SELECT countersign.submit($1)", {sql}));
}

model::RequestStatus statusOf(GateConnection& gate, const model::RequestId& id)
{
    for (model::RequestId current = id;;) {
        auto status = model::decodeRequestStatus(gate.value("SELECT countersign.request($1)", {current}));
        if (!status.supersededBy) {
            return status;
        }
        current = *status.supersededBy;
    }
}

model::RequestStatus follow(GateConnection& gate, model::RequestStatus status, const Patience& patience)
{
    while (!model::isFinal(status.state) && patience(status)) {
        status = statusOf(gate, status.id);
    }
    return status;
}

} // namespace countersign::agent
