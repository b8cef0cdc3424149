#pragma once

#include "model/Request.h"

namespace countersign::session {

/// What the open transaction has written so far, less what the client has rolled back.
class Journal {
public:
    /// The number of writes.
    [[nodiscard]] std::size_t position() const { return m_written.statements.size() + m_written.omitted; }
    [[nodiscard]] const model::OpenTransaction& written() const { return m_written; }

    void add(const model::Statement& statement, std::string_view commandTag);
    void setSavepoint(std::string name);
    void release(const std::string& name);
    void rollBackTo(const std::string& name);

private:
    struct Savepoint {
        std::string name;
        std::size_t position = 0;
    };

    /// Says whether there is such a savepoint.
    bool forgetSavepointsAfter(const std::string& name);

    model::OpenTransaction m_written;
    std::vector<Savepoint> m_savepoints;
};

} // namespace countersign::session
