#pragma once

#include "session/Inbox.h"
#include "session/run/SentUnit.h"

namespace countersign::session {

/// A tool's units as the one batch that is reviewed. Between them stand a COMMIT where the tool's transaction ended,
/// and a SET where its connection differed from what the batch would otherwise run under.
class RunScript {
public:
    struct Part {
        SentUnit unit;
        /// The place of its first statement in the batch.
        std::size_t offset = 0;
    };

    /// `start` is what the batch is reviewed under.
    explicit RunScript(Surroundings start);

    void add(SentUnit unit, bool startsTransaction);

    [[nodiscard]] const std::vector<Part>& parts() const { return m_parts; }
    /// As a client would send it.
    [[nodiscard]] Unit asPipeline() const;
    /// The first write from this place on that shares a transaction with what came before it.
    [[nodiscard]] std::optional<std::size_t> nextWriteBeforeCommit(std::size_t place) const;

private:
    enum class Role { Read, Write, Commit };

    void append(const SentStatement& statement);
    void adopt(const Surroundings& wanted);

    Surroundings m_start;
    /// An empty value is one that the batch has set to something unknown.
    Surroundings m_present;
    std::vector<Part> m_parts;
    std::string m_messages;
    std::vector<Role> m_roles;
};

} // namespace countersign::session
