#pragma once

#include "ledger/Event.h"
#include "ledger/LedgerError.h"
#include "signing/SigningKey.h"

#include <filesystem>
#include <memory>

namespace countersign::ledger {

inline std::filesystem::path pathIn(const std::filesystem::path& stateDir)
{
    return stateDir / "ledger.sqlite";
}

/// Absent once the entry is on disk; otherwise why it is not.
using Failure = std::optional<std::string>;

/// The writing end of a ledger. A thread of its own commits, in one transaction, all that is waiting.
class Ledger {
public:
    /// Called once, on the ledger's thread, in the order of the appends.
    using Callback = std::function<void(const Failure&)>;

    /// Creates the file if there is none. Throws LedgerError if another gate has it, or if it is not a ledger in a
    /// format that this version writes. An older format is migrated. With a `key`, each commit ends in a checkpoint.
    explicit Ledger(const std::filesystem::path& file, os::Clock clock = os::now,
                    std::optional<signing::SigningKey> key = std::nullopt);
    /// Commits what is still waiting, and calls its callbacks.
    ~Ledger();

    Ledger(const Ledger&) = delete;
    Ledger& operator=(const Ledger&) = delete;

    /// Any thread may call it, and it never waits for the disk. An event that fails is dropped, unless it is a start, a
    /// configuration, a change of rules or a drift: those are tried again, and no later entry overtakes them.
    void append(Event event, Callback callback = {});

    [[nodiscard]] const std::filesystem::path& path() const;

private:
    class Writer;
    std::unique_ptr<Writer> m_writer;
};

} // namespace countersign::ledger
