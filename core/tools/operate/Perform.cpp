#include "operate/Perform.h"

#include "operate/Error.h"
#include "signing/VerifiedAct.h"

#include <fmt/core.h>

namespace countersign::operate {

control::Performed perform(control::Client& gate, const model::Receipt& act, std::string_view what)
{
    const auto result = gate.perform(act);
    if (const auto* refusal = std::get_if<signing::Refusal>(&result)) {
        throw Error(fmt::format("the gate refused{}{}: {}", what.empty() ? "" : " ", what, refusal->message));
    }
    return std::get<control::Performed>(result);
}

model::Receipt signAct(control::Client& gate, const model::Deed& deed, const std::string& reason,
                       const signing::Signer& signer)
{
    return signing::makeAct(gate.hello().key.fingerprint(), deed, reason, os::now(), signer);
}

} // namespace countersign::operate
