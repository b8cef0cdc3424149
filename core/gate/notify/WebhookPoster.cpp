#include "notify/WebhookPoster.h"

#include "ledger/Reader.h"
#include "model/Encoding.h"
#include "notify/Http.h"
#include "notify/SlackMessage.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>
#include <utility>

namespace countersign::notify {
namespace {

constexpr std::array pausesBetweenPosts{std::chrono::seconds(1), std::chrono::seconds(4), std::chrono::seconds(16)};
constexpr std::chrono::seconds longestRetryAfter{60};

/// False if it was stopped.
bool pauseFor(std::chrono::seconds length, const std::stop_token& stop)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, length, [] { return false; });
    return !stop.stop_requested();
}

std::optional<PostFailure> postWithRetries(const config::Webhook& webhook, const std::string& json,
                                           const std::stop_token& stop)
{
    auto failure = postJson(webhook, json, stop);
    for (const auto pause : pausesBetweenPosts) {
        if (!failure || !failure->isWorthRetrying ||
            !pauseFor(std::clamp(failure->retryAfter, pause, longestRetryAfter), stop)) {
            break;
        }
        failure = postJson(webhook, json, stop);
    }
    return failure;
}

void reportUnposted(const model::RequestId& id, std::string_view cause)
{
    spdlog::warn("Request {} was not posted to the webhook: {}", id, cause);
}

} // namespace

WebhookPoster::WebhookPoster(std::filesystem::path ledger)
    : m_ledger(std::move(ledger))
{
}

WebhookPoster::~WebhookPoster()
{
    m_stop.request_stop();
}

void WebhookPoster::configure(std::optional<config::Webhook> webhook)
{
    if (webhook != m_webhook) {
        std::exchange(m_stop, {}).request_stop();
        m_webhook = std::move(webhook);
    }
}

void WebhookPoster::follow(const model::RequestSummary& summary)
{
    if (summary.state != model::RequestState::Pending) {
        m_pending.erase(summary.id);
        return;
    }
    if (!m_pending.insert(summary.id).second || !m_webhook) {
        return;
    }
    if (m_unsent >= mostUnsent) {
        reportUnposted(summary.id, fmt::format("{} others are waiting to be", mostUnsent));
        return;
    }
    ++m_unsent;
    m_thread.post([this, webhook = *m_webhook, id = summary.id, stop = m_stop.get_token()] {
        post(webhook, id, stop);
        --m_unsent;
    });
}

void WebhookPoster::post(const config::Webhook& webhook, const model::RequestId& id, const std::stop_token& stop) const
{
    if (stop.stop_requested()) {
        return;
    }
    try {
        // Read only now, so that a backlog holds ids and not whole requests.
        const std::string json =
            slackMessage(model::decodeRequest(ledger::Reader(m_ledger).record(id).value().document.value()));
        if (const auto failure = postWithRetries(webhook, json, stop)) {
            reportUnposted(id, failure->cause);
        }
    } catch (const std::exception& error) {
        reportUnposted(id, error.what());
    }
}

} // namespace countersign::notify
