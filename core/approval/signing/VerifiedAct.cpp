#include "signing/VerifiedAct.h"

#include "model/Encoding.h"
#include "model/Text.h"
#include "signing/Provenance.h"
#include "signing/Sodium.h"

#include <fmt/core.h>

namespace countersign::signing {
namespace {

constexpr std::size_t nonceBytes = 16;

std::optional<Refusal> checkAct(const model::Act& act, std::string_view gate, os::Time now)
{
    if (model::fromHex(act.nonce).value_or("").size() != nonceBytes) {
        return Refusal{RefusalCause::Malformed, "the act's nonce is not 32 lower-case hexadecimal digits"};
    }
    if (act.gate != gate) {
        return Refusal{RefusalCause::OtherGate, "the act was made for another gate"};
    }
    if (std::holds_alternative<model::DismissGap>(act.deed) && isBlank(act.reason)) {
        return Refusal{RefusalCause::MissingReason, "dismissing a gap needs a reason"};
    }
    if (const auto* answering = std::get_if<model::AnswerQuestion>(&act.deed);
        answering && isBlank(answering->answer)) {
        return Refusal{RefusalCause::Malformed, "an answer cannot be blank"};
    }
    return checkFreshness(act.time, now, actLifetime);
}

} // namespace

model::Receipt makeAct(std::string gate, model::Deed deed, std::string reason, os::Time now, const Signer& signer)
{
    const std::string document = model::encode(
        model::Act{std::move(gate), model::toHex(randomBytes(nonceBytes)), now, std::move(reason), std::move(deed)});
    return {document, signer(document)};
}

VerifiedAct::VerifiedAct(Contents contents)
    : m_contents(std::make_shared<const Contents>(std::move(contents)))
{
}

ActVerification verifyAct(const model::Receipt& receipt, std::string_view gate, const Approvers& approvers,
                          os::Time now)
{
    const auto signer = enrolledSignerOf(receipt, approvers, now);
    if (const auto* refusal = std::get_if<Refusal>(&signer)) {
        return *refusal;
    }
    model::Act act;
    try {
        act = model::decodeAct(receipt.decision);
    } catch (const model::FormatError& error) {
        return Refusal{RefusalCause::Malformed, fmt::format("the act cannot be read: {}", error.what())};
    }
    if (auto refusal = checkAct(act, gate, now)) {
        return std::move(*refusal);
    }
    const auto& approver = std::get<Approver>(signer);
    return VerifiedAct({std::move(act), {approver.name, approver.key.toOpenSsh(), receipt}});
}

} // namespace countersign::signing
