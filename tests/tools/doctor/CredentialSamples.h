#pragma once

namespace countersign::test {

/// The project of the target `hosted`.
inline constexpr const char* ownRef = "abcdefghij0123456789";

/// Rows of `file`, `text` and `expected`: the targets that it reaches, with its lines. Every secret holds CANARY.
void addCredentialSamples();

} // namespace countersign::test
