#pragma once

#include "model/Request.h"

namespace countersign::drift {

/// What the requests that ran through the gate since the last look account for.
class OwnChanges {
public:
    void add(const model::Request& request, bool hasEnded);

    [[nodiscard]] std::size_t count() const { return m_verdicts.size(); }
    /// A change that cannot be told from others' is half done.
    [[nodiscard]] bool isUnsettled() const { return m_isUnsettled; }
    [[nodiscard]] const std::vector<model::Statement>& statements() const { return m_statements; }
    [[nodiscard]] const std::vector<model::Access>& verdicts() const { return m_verdicts; }

    /// `change` comes from a diff that was given statements().
    [[nodiscard]] bool explains(const model::SchemaChange& change) const;

private:
    bool m_isExact = false;
    bool m_isUnsettled = false;
    /// A request ran for which no diff could be signed.
    bool m_mayBeAnything = false;
    std::vector<model::Statement> m_statements;
    std::vector<model::SchemaChange> m_signed;
    /// The statements whose changes were not compared with a signed diff.
    std::vector<std::string> m_uncompared;
    std::vector<model::Access> m_verdicts;
};

} // namespace countersign::drift
