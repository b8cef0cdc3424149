#pragma once

#include "access/rules/RulesFile.h"
#include "model/Act.h"
#include "signing/VerifiedReceipt.h"

namespace countersign::server {

/// Adds the rules to the file, all or nothing, and gives the file as it then is. Blocks, and throws nothing.
std::variant<access::RulesFile, signing::Refusal> saveRules(const std::filesystem::path& file,
                                                            const model::SaveRules& deed);

} // namespace countersign::server
