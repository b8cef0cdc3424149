#pragma once

#include "gate/support/Gated.h"
#include "os/Files.h"

namespace countersign::test {

inline constexpr std::chrono::minutes clientPatience(2);

inline std::filesystem::path clientFile(const std::filesystem::path& relative)
{
    return sourcePath("tests/gate/clients") / relative;
}

/// For clients that must need no approval: a statement that is held by mistake fails without a long wait.
inline Gate::Options unattended(model::Mode mode)
{
    return {.mode = mode, .holdTimeout = "2s"};
}

/// What a client prints. If it fails, its status and its errors instead, so that a comparison shows them.
inline std::string outputOf(const os::Command& client)
{
    const auto result = os::run(client, clientPatience);
    return result.status == 0 ? result.output : "status " + std::to_string(result.status) + ": " + result.errors;
}

/// Every statement that the gate has held, with its reasons.
inline std::string heldBy(const Gate& gate)
{
    std::string text;
    for (const auto& summary : gate.connect().history().requests) {
        text += summary.excerpt + '\n';
        if (const auto document = gate.record(summary.id).document) {
            for (const auto& statement : model::decodeRequest(*document).statements) {
                for (const auto& reason : statement.reasons) {
                    text += "  " + reason + '\n';
                }
            }
        }
    }
    return text;
}

} // namespace countersign::test
