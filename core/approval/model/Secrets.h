#pragma once

#include "model/Request.h"

#include <string>
#include <string_view>
#include <vector>

namespace countersign::model {

/// In a statement's reason, what stands before the names of the secrets that it reads.
inline constexpr std::string_view readsSecretWords = " reads a secret: ";

/// What a sample shows in place of a sensitive value.
inline constexpr std::string_view maskedValue = "(secret)";

/// The secrets that its reasons name.
inline std::vector<std::string> secretsReadBy(const Statement& statement)
{
    std::vector<std::string> secrets;
    for (const std::string& reason : statement.reasons) {
        if (const auto position = reason.find(readsSecretWords); position != std::string::npos) {
            secrets.push_back(reason.substr(position + readsSecretWords.size()));
        }
    }
    return secrets;
}

/// Whether it is of the class `access`, and has no reason but the secrets that it reads.
inline bool onlyReadsSecrets(const Statement& statement)
{
    return statement.statementClass == StatementClass::Access && !statement.reasons.empty() &&
           secretsReadBy(statement).size() == statement.reasons.size();
}

} // namespace countersign::model
