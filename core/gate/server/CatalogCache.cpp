#include "server/CatalogCache.h"

#include "catalog/Loader.h"
#include "classify/SecretName.h"

#include <spdlog/spdlog.h>

namespace countersign::server {
namespace {

constexpr auto catalogCheckInterval = std::chrono::seconds(1);
constexpr auto catalogShelfLife = std::chrono::seconds(2);

} // namespace

CatalogCache::CatalogCache(std::shared_ptr<OwnConnections> connections, os::Executor worker, os::Executor networkThread)
    : m_connections(std::move(connections))
    , m_worker(std::move(worker))
    , m_networkThread(std::move(networkThread))
{
}

session::SharedCatalog CatalogCache::get()
{
    return {m_snapshot, isCurrent()};
}

bool CatalogCache::isCurrent()
{
    const auto age = m_checked ? Clock::now() - *m_checked : Clock::duration::max();
    if (age >= catalogShelfLife) {
        return false;
    }
    if (age >= catalogCheckInterval && !m_isChecking) {
        startCheck();
    }
    return true;
}

void CatalogCache::refresh(Callback done)
{
    m_awaitingNextCheck.push_back(std::move(done));
    if (!m_isChecking) {
        startCheck();
    }
}

void CatalogCache::invalidate(bool mustReload)
{
    m_checked.reset();
    m_isCheckOvertaken = true;
    m_mustReload = m_mustReload || mustReload;
}

void CatalogCache::expectSecrets(const std::vector<std::string>& names)
{
    m_expectedSecrets.clear();
    for (const auto& name : names) {
        m_expectedSecrets.emplace(name, false);
    }
}

void CatalogCache::warnOfMissingSecrets()
{
    for (auto& [name, wasMissing] : m_expectedSecrets) {
        const bool isMissing = !classify::SecretName(name).existsIn(*m_snapshot);
        if (isMissing && !wasMissing) {
            spdlog::warn("`{}` is listed as sensitive, but the target has nothing of that name", name);
        }
        wasMissing = isMissing;
    }
}

void CatalogCache::startCheck()
{
    m_isChecking = true;
    m_isCheckOvertaken = false;
    m_awaitingThisCheck = std::exchange(m_awaitingNextCheck, {});
    m_worker(
        [self = shared_from_this(), snapshot = m_snapshot, mustReload = std::exchange(m_mustReload, false)]() mutable {
            session::Trouble trouble;
            try {
                const auto check = [&](postgres::Backend& target) {
                    if (!snapshot || mustReload || catalog::fingerprint(target) != snapshot->fingerprint()) {
                        snapshot = catalog::load(target, snapshot);
                    }
                };
                self->m_connections->read(check, ConnectionBudget::Use::Catalog);
            } catch (const std::exception& error) {
                trouble = error.what();
            }
            self->m_networkThread([self, snapshot, trouble] { self->finishCheck(snapshot, trouble); });
        });
}

void CatalogCache::finishCheck(std::shared_ptr<const catalog::Snapshot> snapshot, const session::Trouble& trouble)
{
    m_isChecking = false;
    if (snapshot != m_snapshot) {
        m_snapshot = std::move(snapshot);
        m_knownReads.clear();
    }
    if (trouble) {
        spdlog::warn("Could not read a target's catalog: {}", *trouble);
        invalidate(true);
    } else if (!m_isCheckOvertaken) {
        m_checked = Clock::now();
        warnOfMissingSecrets();
    }
    for (const auto& done : std::exchange(m_awaitingThisCheck, {})) {
        done(trouble);
    }
    if (!m_awaitingNextCheck.empty() && !m_isChecking) {
        startCheck();
    }
}

} // namespace countersign::server
