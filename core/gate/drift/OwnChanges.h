#pragma once

#include "model/Request.h"

namespace countersign::drift {

/// What the requests that ran through the gate since the last look account for.
class OwnChanges {
public:
    void add(const model::Request& request, bool hasEnded);

    [[nodiscard]] std::size_t count() const { return m_count; }
    /// A change that cannot be told from others' is half done.
    [[nodiscard]] bool isUnsettled() const { return m_isUnsettled; }
    [[nodiscard]] const std::vector<model::Statement>& statements() const { return m_statements; }

    /// `change` comes from a diff that was given statements().
    [[nodiscard]] bool explains(const model::SchemaChange& change) const;

private:
    std::size_t m_count = 0;
    bool m_isUnsettled = false;
    bool m_mayBeAnything = false;
    std::vector<model::Statement> m_statements;
    std::vector<model::SchemaChange> m_signed;
};

} // namespace countersign::drift
