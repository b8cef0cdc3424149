#pragma once

#include "session/Warrant.h"
#include "session/run/RunScript.h"

namespace countersign::session {

/// What a tool has sent to the clone, and what became of it there.
class Transcript : public std::enable_shared_from_this<Transcript> {
public:
    /// Leave for the unit to run on the clone, where there is nothing to protect. `connection` tells the tool's
    /// connections apart. Throws errors::Abort for a unit that no single request could hold.
    std::shared_ptr<Warrant> record(SentUnit unit, bool runsAlone, const std::string& connection,
                                    const config::Limits& limits);

    /// Of the units that were committed and that fit in a request. Throws errors::Abort if one was committed in part.
    [[nodiscard]] RunScript compose(Surroundings start) const;
    /// How many statements that are more than reads the tool has sent.
    [[nodiscard]] std::size_t writes() const;

private:
    class Recording;

    struct Entry {
        SentUnit unit;
        bool startsTransaction = false;
        bool hasCommitted = false;
        bool hasLostWork = false;
    };

    std::vector<Entry> m_entries;
    std::size_t m_bytes = 0;
    /// The units whose transaction has not ended, which all came by one connection.
    std::size_t m_open = 0;
    std::string m_writer;
};

} // namespace countersign::session
