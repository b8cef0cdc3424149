#pragma once

#include "config/Config.h"

#include <stop_token>

namespace countersign::notify {

struct PostFailure {
    /// It holds no part of the URL, and nothing that the server wrote.
    std::string cause;
    bool isWorthRetrying = false;
    /// What the server asked for, or zero.
    std::chrono::seconds retryAfter{};
};

/// Posts once, through no proxy, and follows no redirect. It blocks.
std::optional<PostFailure> postJson(const config::Webhook& webhook, const std::string& json,
                                    const std::stop_token& stop);

} // namespace countersign::notify
