#pragma once

#include "session/Step.h"

#include <map>

namespace countersign::session {

/// The session's prepared statements and portals. The protocol and SQL share both sets of names: EXECUTE can run what
/// a Parse prepared, and a FETCH can read what a Bind opened.
class Names {
public:
    Names() = default;
    /// Starts out like `base` and leaves it alone, to try out a unit's steps before they are sent.
    explicit Names(const Names* base);

    [[nodiscard]] StatementPointer statement(std::string_view name) const;
    [[nodiscard]] PortalPointer portal(std::string_view name) const;

    /// The statement that a step prepares, binds, describes or runs, and the portal through which it names it.
    [[nodiscard]] std::pair<StatementPointer, PortalPointer> subjectOf(const Step& step) const;

    /// Does what the server does when the step succeeds.
    void apply(const Step& step);
    void setUnnamedStatement(StatementPointer statement);
    void dropUnnamedStatement();
    void dropUnnamedPortal();
    void endTransaction();

    /// Opaque code is about to run, which can put other statements and cursors under the same names.
    void distrust();
    [[nodiscard]] bool isDistrusted() const { return m_isDistrusted; }
    /// Forgets the statements that have been found to be replaced, and trusts the rest again.
    void forget(const std::vector<std::string>& replaced);
    [[nodiscard]] std::map<std::string, std::shared_ptr<const classify::Source>> namedStatements() const;

private:
    template <typename Pointer>
    using Table = std::map<std::string, Pointer, std::less<>>;

    void apply(const classify::NameChange& change, const Step& step);
    void setStatement(std::string_view name, StatementPointer statement);
    void setPortal(std::string_view name, PortalPointer portal);
    void closePortals();

    const Names* m_statementBase = nullptr;
    const Names* m_portalBase = nullptr;
    bool m_hasBaseTransactionEnded = false;
    bool m_isDistrusted = false;
    /// A null entry hides the base's.
    Table<StatementPointer> m_statements;
    Table<PortalPointer> m_portals;
};

} // namespace countersign::session
