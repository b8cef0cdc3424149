#include "config/Webhook.h"

#include "config/Endpoint.h"

#include <algorithm>

namespace countersign::config {
namespace {

/// What stands between the scheme and the path. Empty for another scheme.
std::string authorityOf(std::string_view url, std::string_view scheme)
{
    if (!url.starts_with(scheme)) {
        return {};
    }
    url.remove_prefix(scheme.size());
    return std::string(url.substr(0, url.find('/')));
}

bool isLoopbackAuthority(const std::string& authority)
{
    const auto endpoint = parseEndpoint(authority);
    const auto onDefaultPort = parseEndpoint(authority + ":80");
    return (endpoint && isLoopback(*endpoint)) || (onDefaultPort && isLoopback(*onDefaultPort));
}

bool isWebhookUrl(std::string_view url)
{
    return std::ranges::all_of(url, [](char c) { return c > ' ' && c <= '~'; }) &&
           (!authorityOf(url, "https://").empty() || isLoopbackAuthority(authorityOf(url, "http://")));
}

} // namespace

Webhook readWebhook(const Section& section)
{
    section.allowOnly({"url", "url_file", "ca_file"});
    Webhook webhook{section.secretUrl(), section.certificates("ca_file")};
    if (!isWebhookUrl(webhook.url)) {
        section.fail(section.text("url") ? "url" : "url_file",
                     "does not hold a URL such as https://HOST/PATH; http:// is only for a loopback address");
    }
    return webhook;
}

} // namespace countersign::config
