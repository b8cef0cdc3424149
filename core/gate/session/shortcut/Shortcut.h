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
    /// Once the replies are in, it ends a unit in which nothing but the read has happened. Any other is the runner's.
    bool finish();

private:
    [[nodiscard]] bool isOpen() const;
    bool sendQuery(std::string_view unit);
    bool sendExtended(std::string_view unit);
    void follow(wire::Frame reply);
    std::weak_ptr<const KnownRead> find(std::string_view sql, std::span<const postgres::Oid> parameterTypes);
    std::weak_ptr<const KnownRead> findPrepared(std::string_view name);
    bool admit(const std::weak_ptr<const KnownRead>& read);
    void dropUnnamedStatement();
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
