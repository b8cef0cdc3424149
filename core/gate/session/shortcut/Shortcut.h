#pragma once

#include "session/CatalogView.h"
#include "session/Inbox.h"
#include "session/Names.h"
#include "session/Transaction.h"

namespace countersign::session {

struct KnownRead;

/// Sends a unit that runs one known read, and does nothing else, behind the wall with no parsing or planning. That is
/// a Query, or a Bind, Describe and Execute of the unnamed portal, perhaps after a Parse of the unnamed statement.
class Shortcut {
public:
    Shortcut(Link& link, Names& names, CatalogView& catalog, Transaction& transaction);

    /// Says whether it has sent the unit. If not, it has changed nothing, and the names are ready for the planner.
    bool send(const Unit& unit);

private:
    /// The messages of a unit in the extended protocol. Those that it lacks have no bytes.
    struct Messages {
        wire::Frame parse;
        wire::Frame bind;
        wire::Frame describe;
        wire::Frame execute;
    };

    [[nodiscard]] bool isOpen() const;
    bool sendQuery(wire::Frame query);
    bool sendExtended(const Messages& messages);
    std::weak_ptr<const KnownRead> find(std::string_view sql, std::span<const postgres::Oid> parameterTypes);
    std::weak_ptr<const KnownRead> findPrepared(std::string_view name);
    bool admit(const std::weak_ptr<const KnownRead>& read);
    void readUnnamedStatement();

    Link& m_link;
    Pipeline& m_pipeline;
    Names& m_names;
    CatalogView& m_catalog;
    Transaction& m_transaction;
    /// The last unnamed statement that went this way. It is parsed only if a later unit needs the planner.
    classify::Source m_unnamed;
    bool m_isUnnamedUnread = false;
};

} // namespace countersign::session
