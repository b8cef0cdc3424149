#include "drift/OwnChanges.h"

#include "sql/Scanner.h"

#include <algorithm>
#include <map>

namespace countersign::drift {
namespace {

/// Whether the statement says that it deals with objects of this kind.
bool dealsWith(const std::string& statement, const std::string& kind)
{
    static const std::multimap<std::string, std::string> otherKeywords{
        {"constraint", "detach"}, {"index", "reindex"},     {"membership", "grant"},    {"membership", "revoke"},
        {"grant", "revoke"},      {"revocation", "revoke"}, {"role attribute", "role"}, {"role attribute", "user"},
        {"role", "user"},         {"settings", "reset"},    {"settings", "set"}};
    const auto others = otherKeywords.equal_range(kind);
    const auto keyword = kind.substr(kind.rfind(' ') + 1);
    return std::ranges::any_of(sql::scan(statement), [&](const sql::Token& token) {
        return token.is(keyword) ||
               std::any_of(others.first, others.second, [&](const auto& other) { return token.is(other.second); });
    });
}

} // namespace

void OwnChanges::add(const model::Request& request, bool hasEnded)
{
    const auto& impact = request.evidence.impact;
    const auto& terms = impact.terms;
    if (!terms && request.evidence.access.verdict == model::Verdict::Holds) {
        return;
    }
    const bool isHeldToItsDiff =
        terms && terms->exemptStatements.empty() && terms->stages.empty() && !request.runsAlone;
    // Two changes of one object add up to one that neither signed, and so does a run that stops halfway.
    m_isExact = isHeldToItsDiff && count() == 0;
    m_isUnsettled = m_isUnsettled || (!isHeldToItsDiff && !hasEnded);
    m_mayBeAnything = m_mayBeAnything || (!terms && !request.runsAlone);
    m_verdicts.push_back(request.evidence.access);
    m_signed.insert(m_signed.end(), impact.schemaChanges.begin(), impact.schemaChanges.end());
    if (terms) {
        for (const auto& stage : terms->stages) {
            m_signed.insert(m_signed.end(), stage.changes.begin(), stage.changes.end());
        }
    }
    for (std::size_t index = 0; index < request.statements.size(); ++index) {
        m_statements.push_back(request.statements[index]);
        if (request.runsAlone || (terms && std::ranges::count(terms->exemptStatements, index) > 0)) {
            m_uncompared.push_back(request.statements[index].sql);
        }
    }
}

bool OwnChanges::explains(const model::SchemaChange& change) const
{
    const auto isIt = [&](const model::SchemaChange& approved) {
        return approved.kind == change.kind && approved.name == change.name &&
               (!m_isExact || approved.digest == change.digest);
    };
    const auto mayHaveMadeIt = [&](const std::string& statement) {
        return !change.isTakenAlong && dealsWith(statement, change.kind);
    };
    return m_mayBeAnything || std::ranges::any_of(m_signed, isIt) || std::ranges::any_of(m_uncompared, mayHaveMadeIt);
}

} // namespace countersign::drift
