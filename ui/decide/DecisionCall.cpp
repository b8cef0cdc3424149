#include "ui/decide/DecisionCall.h"

#include "model/Encoding.h"

namespace countersign::ui {

control::Decide decisionCall(const Document& document, const signing::Choice& choice, const signing::Signer& signer)
{
    const model::Request& request = document.request();
    const std::string decision = model::encode(model::Decision{.kind = choice.kind,
                                                               .gate = request.gate,
                                                               .request = request.id,
                                                               .requestSha256 = document.sha256(),
                                                               .confirm = choice.confirm,
                                                               .maxRows = choice.maxRows,
                                                               .reason = choice.reason,
                                                               .time = os::now()});
    return {request.id, {decision, signer(decision)}};
}

} // namespace countersign::ui
