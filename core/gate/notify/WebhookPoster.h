#pragma once

#include "config/Config.h"
#include "model/RequestRecord.h"
#include "os/WorkerPool.h"

#include <atomic>
#include <set>
#include <stop_token>

namespace countersign::notify {

/// Posts each request to the webhook once its review is done. It belongs to one thread, which it never blocks. A post
/// is a courtesy: one that is lost changes nothing for its request.
class WebhookPoster {
public:
    static constexpr std::size_t mostUnsent = 100;

    explicit WebhookPoster(std::filesystem::path ledger);
    ~WebhookPoster();

    WebhookPoster(const WebhookPoster&) = delete;
    WebhookPoster& operator=(const WebhookPoster&) = delete;

    /// At the start and at each reload. What has not been posted to an earlier webhook never will be.
    void configure(std::optional<config::Webhook> webhook);

    /// To be told of every change to a request, once that is in the ledger.
    void follow(const model::RequestSummary& summary);

private:
    /// On the poster's own thread.
    void post(const config::Webhook& webhook, const model::RequestId& id, const std::stop_token& stop) const;

    std::filesystem::path m_ledger;
    std::optional<config::Webhook> m_webhook;
    std::set<model::RequestId> m_pending;
    std::atomic<std::size_t> m_unsent = 0;
    std::stop_source m_stop;
    os::WorkerPool m_thread{1};
};

} // namespace countersign::notify
