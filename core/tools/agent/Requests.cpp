#include "agent/Requests.h"

namespace countersign::agent {
namespace {

model::RequestStatus callForLatest(GateConnection& gate, const std::string& call, model::RequestId id)
{
    while (true) {
        auto status = model::decodeRequestStatus(gate.value(call, {id}));
        if (!status.supersededBy) {
            return status;
        }
        id = *status.supersededBy;
    }
}

} // namespace

model::RequestStatus submit(GateConnection& gate, const std::string& sql)
{
    return model::decodeRequestStatus(gate.value("SELECT countersign.submit($1)", {sql}));
}

model::RequestStatus statusOf(GateConnection& gate, const model::RequestId& id)
{
    return callForLatest(gate, "SELECT countersign.request($1)", id);
}

model::RequestStatus withdraw(GateConnection& gate, const model::RequestId& id)
{
    return callForLatest(gate, "SELECT countersign.withdraw($1)", id);
}

model::RequestStatus follow(GateConnection& gate, model::RequestStatus status, const Patience& patience)
{
    while (!model::isFinal(status.state) && patience(status)) {
        status = statusOf(gate, status.id);
    }
    return status;
}

} // namespace countersign::agent
