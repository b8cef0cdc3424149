#pragma once

#include "session/Link.h"

namespace countersign::session {

/// The catalog as one session sees it. That is the target's shared snapshot, until the session has temporary or
/// uncommitted objects, which only its own backend can tell of.
class CatalogView {
public:
    explicit CatalogView(Link& link);

    /// The latest at hand.
    [[nodiscard]] std::shared_ptr<const catalog::Snapshot> snapshot() const;
    [[nodiscard]] bool isStale() const;
    [[nodiscard]] bool isOwn() const { return m_isOwn; }

    /// Throws errors::Abort if the catalog cannot be read.
    Task<> refresh(bool isInBlock);

    /// To be called before the statement runs, since a failure can leave a part of its work behind.
    void expectChange(classify::CatalogChange change);
    void rolledBackToSavepoint();
    void transactionEnded();

private:
    Link& m_link;
    bool m_isOwn = false;
    std::shared_ptr<const catalog::Snapshot> m_own;
    /// The shared snapshot at the time that the session's own was loaded; null once that is out of date.
    std::shared_ptr<const catalog::Snapshot> m_ownAsOf;
    classify::CatalogChange m_uncommitted = classify::CatalogChange::None;
};

} // namespace countersign::session
