#include "drift/OwnChanges.h"

#include <algorithm>

namespace countersign::drift {

void OwnChanges::add(const model::Request& request, bool hasEnded)
{
    const auto& impact = request.evidence.impact;
    if (!impact.terms && request.evidence.access.verdict == model::Verdict::Holds) {
        return;
    }
    ++m_count;
    const bool isHeldToItsDiff =
        impact.terms && impact.terms->exemptStatements.empty() && impact.terms->stages.empty() && !request.runsAlone;
    if (!isHeldToItsDiff) {
        m_mayBeAnything = true;
        m_isUnsettled = m_isUnsettled || !hasEnded;
    }
    m_statements.insert(m_statements.end(), request.statements.begin(), request.statements.end());
    m_signed.insert(m_signed.end(), impact.schemaChanges.begin(), impact.schemaChanges.end());
}

bool OwnChanges::explains(const model::SchemaChange& change) const
{
    // Two changes of one object add up to one that neither signed, so then its name must do.
    const bool areSeveral = m_count > 1;
    const auto accountsForIt = [&](const model::SchemaChange& approved) {
        return approved.kind == change.kind && approved.name == change.name &&
               (areSeveral || approved.digest == change.digest);
    };
    return m_mayBeAnything || (areSeveral && !change.isTakenAlong) || std::ranges::any_of(m_signed, accountsForIt);
}

} // namespace countersign::drift
