#pragma once

#include "ledger/Format.h"

namespace countersign::ledger {

/// An entry, with the checkpoint that was kept for it.
struct Link {
    Row row;
    std::optional<signing::SignedCheckpoint> checkpoint;
};

/// What a ledger says of its own end.
struct ChainEnd {
    std::optional<Head> head;
    std::optional<signing::SignedCheckpoint> checkpoint;
};

/// Reads a ledger of any known format in order, as it stood at one moment. Throws LedgerError.
class ChainReader {
public:
    ChainReader(const std::filesystem::path& file, std::int64_t after);

    std::optional<Link> next();
    [[nodiscard]] ChainEnd end() const;

    [[nodiscard]] const Database& database() const { return m_database; }
    [[nodiscard]] std::int64_t format() const { return m_format; }

private:
    Database m_database;
    Transaction m_snapshot;
    std::int64_t m_format;
    Query m_links;
};

struct Standing {
    std::optional<signing::SignedCheckpoint> latest;
    bool holdsMark = true;
};

/// The newest checkpoint, and whether an entry has the mark's number and hash. It verifies nothing, and so is quick.
Standing standingOf(const std::filesystem::path& file, const std::optional<signing::Mark>& mark);

} // namespace countersign::ledger
