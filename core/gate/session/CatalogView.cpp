#include "session/CatalogView.h"

#include "catalog/Loader.h"
#include "session/Errors.h"

namespace countersign::session {

using classify::CatalogChange;

CatalogView::CatalogView(Link& link)
    : m_link(link)
{
}

std::shared_ptr<const catalog::Snapshot> CatalogView::snapshot() const
{
    return m_own ? m_own : m_link.host().catalog().snapshot;
}

bool CatalogView::isStale() const
{
    const auto shared = m_link.host().catalog();
    return !shared.isCurrent || (m_isOwn && m_ownAsOf != shared.snapshot);
}

Task<> CatalogView::refresh(bool isInBlock)
{
    auto& host = m_link.host();
    Awaited<Trouble> refreshed;
    host.refreshCatalog(refreshed.provider(host.executor()));
    co_await m_link.readyOrInterrupted(refreshed);
    m_link.checkContinuing();
    if (const auto trouble = refreshed.take()) {
        throw errors::Abort{errors::uninspectable(*trouble)};
    }

    const auto shared = host.catalog().snapshot;
    if (!m_isOwn || m_ownAsOf == shared) {
        co_return;
    }
    const auto loaded = std::make_shared<std::shared_ptr<const catalog::Snapshot>>();
    LoanJob load = [loaded, shared](Loan& backend) { *loaded = catalog::load(backend, shared); };
    co_await m_link.probe(isInBlock, Lane::Probing, std::move(load));
    m_isOwn = m_uncommitted != CatalogChange::None || (*loaded)->hasTemporaryObjects();
    m_own = m_isOwn ? *loaded : nullptr;
    m_ownAsOf = m_isOwn ? shared : nullptr;
}

void CatalogView::expectChange(CatalogChange change)
{
    if (change != CatalogChange::None) {
        m_uncommitted = std::max(m_uncommitted, change);
        m_isOwn = true;
        m_ownAsOf = nullptr;
    }
}

void CatalogView::rolledBackToSavepoint()
{
    expectChange(m_uncommitted);
}

void CatalogView::transactionEnded()
{
    expectChange(m_uncommitted);
    if (std::exchange(m_uncommitted, CatalogChange::None) == CatalogChange::Shared) {
        m_link.host().invalidateCatalog();
    }
}

} // namespace countersign::session
