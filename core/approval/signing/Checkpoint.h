#pragma once

#include "os/Clock.h"
#include "signing/SigningKey.h"

#include <optional>

/// The gate's signed word on how far its ledger reaches; see docs/ledger.md.
namespace countersign::signing {

inline constexpr std::string_view checkpointNamespace = "countersign-checkpoint";

/// A place in a ledger. Its hash covers all that comes before.
struct Mark {
    std::int64_t sequence = 0;
    std::string hash;

    /// `SEQUENCE:HASH`
    [[nodiscard]] std::string toString() const;
    static std::optional<Mark> parse(std::string_view text);

    bool operator==(const Mark&) const = default;
};

struct Checkpoint {
    Mark mark;
    os::Time time;
    /// Only the newest checkpoint says that the ledger ends here. Those that are kept along the way do not, or a
    /// ledger could be cut back to one of them.
    bool isEnd = true;
    /// How many entries come from format 1, and so were signed only when the ledger was migrated.
    std::int64_t inherited = 0;
    /// The first entry that the gate wrote after it found its ledger changed. Every later checkpoint repeats it, so
    /// that signing on does not make the change good.
    std::optional<std::int64_t> breach;

    bool operator==(const Checkpoint&) const = default;
};

struct SignedCheckpoint {
    std::string statement;
    std::string signature;

    bool operator==(const SignedCheckpoint&) const = default;
};

struct OpenedCheckpoint {
    Checkpoint checkpoint;
    /// Says nothing about whether to trust it.
    PublicKey signer;
};

SignedCheckpoint signCheckpoint(const SigningKey& key, const Checkpoint& checkpoint);

/// None unless the signature is valid and the statement is exactly what `signCheckpoint` writes.
std::optional<OpenedCheckpoint> openCheckpoint(const SignedCheckpoint& sealed);

} // namespace countersign::signing
