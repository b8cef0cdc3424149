#pragma once

#include "signing/VerifiedReceipt.h"

/// The checks that decisions and acts share. Private to this module.
namespace countersign::signing {

/// It comes before all else, so that no stranger's bytes are ever parsed.
std::variant<Approver, Refusal> enrolledSignerOf(const model::Receipt& receipt, const Approvers& approvers,
                                                 os::Time now);

std::optional<Refusal> checkFreshness(os::Time signedAt, os::Time now, std::chrono::seconds lifetime);

bool isBlank(std::string_view reason);

} // namespace countersign::signing
