#pragma once

#include "signing/VerifiedAct.h"
#include "support/Gate.h"

namespace countersign::test {

inline model::Receipt signAct(const Gate& gate, model::Deed deed, const signing::SigningKey& key)
{
    return signing::makeAct(gate.connect().hello().key.fingerprint(), std::move(deed), "An incident", os::now(),
                            signing::signerFor(key));
}

inline std::set<std::string> approverNames(const Gate& gate)
{
    std::set<std::string> names;
    for (const auto& approver : gate.connect().hello().approvers) {
        names.insert(approver.name);
    }
    return names;
}

} // namespace countersign::test
