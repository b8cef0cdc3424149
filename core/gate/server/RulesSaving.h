#pragma once

#include "access/rules/RulesFile.h"
#include "model/Act.h"
#include "signing/VerifiedReceipt.h"

namespace countersign::server {

/// Adds the rules to the file, all or nothing, and gives the file as it then is. Blocks, and throws nothing.
/// `reviewed` is the text that the deed's digest stands for, where that is known. Without it, any change is too much.
std::variant<access::RulesFile, signing::Refusal>
saveRules(const std::filesystem::path& file, const model::SaveRules& deed, const std::optional<std::string>& reviewed);

} // namespace countersign::server
