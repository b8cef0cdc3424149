#include "notify/Http.h"

#include "notify/Curl.h"

#include <fmt/core.h>

namespace countersign::notify {
namespace {

constexpr long postSeconds = 15;

std::size_t discardAnswer(char* /*bytes*/, std::size_t size, std::size_t count, void* /*sink*/)
{
    return size * count;
}

int abortPostIfStopping(void* stop, curl_off_t, curl_off_t, curl_off_t, curl_off_t)
{
    return static_cast<const std::stop_token*>(stop)->stop_requested() ? 1 : 0;
}

CURLcode performPost(CURL* curl, const config::Webhook& webhook, const std::string& json, const std::stop_token& stop)
{
    const CurlList headers(curl_slist_append(nullptr, "Content-Type: application/json"), &curl_slist_free_all);
    CURLcode code = headers ? CURLE_OK : CURLE_OUT_OF_MEMORY;
    const auto set = [&](CURLoption option, auto value) {
        code = code == CURLE_OK ? curl_easy_setopt(curl, option, value) : code;
    };
    set(CURLOPT_URL, webhook.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_PROXY, "");
    set(CURLOPT_SSLVERSION, static_cast<long>(CURL_SSLVERSION_TLSv1_2));
    if (webhook.caFile) {
        set(CURLOPT_CAINFO, webhook.caFile->c_str());
        set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    }
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_TIMEOUT, postSeconds);
    set(CURLOPT_USERAGENT, "countersign-gate");
    set(CURLOPT_HTTPHEADER, headers.get());
    set(CURLOPT_POSTFIELDS, json.c_str());
    set(CURLOPT_WRITEFUNCTION, &discardAnswer);
    set(CURLOPT_XFERINFOFUNCTION, &abortPostIfStopping);
    set(CURLOPT_XFERINFODATA, &stop);
    set(CURLOPT_NOPROGRESS, 0L);
    return code == CURLE_OK ? curl_easy_perform(curl) : code;
}

} // namespace

std::optional<PostFailure> postJson(const config::Webhook& webhook, const std::string& json,
                                    const std::stop_token& stop)
{
    const CurlHandle curl(curl_easy_init(), &curl_easy_cleanup);
    if (const CURLcode code = curl ? performPost(curl.get(), webhook, json, stop) : CURLE_FAILED_INIT;
        code != CURLE_OK) {
        // The error buffer would say more, but it quotes the URL.
        return PostFailure{curl_easy_strerror(code), true};
    }
    long status = 0;
    curl_off_t retryAfter = 0;
    curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(curl.get(), CURLINFO_RETRY_AFTER, &retryAfter);
    if (status / 100 == 2) {
        return std::nullopt;
    }
    constexpr long requestTimeout = 408;
    constexpr long tooManyRequests = 429;
    return PostFailure{fmt::format("the server answered {}", status),
                       status == requestTimeout || status == tooManyRequests || status / 100 == 5,
                       std::chrono::seconds(retryAfter)};
}

} // namespace countersign::notify
