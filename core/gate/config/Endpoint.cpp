#include "config/Endpoint.h"

#include <arpa/inet.h>

#include <algorithm>
#include <charconv>

namespace countersign::config {

std::optional<Endpoint> parseEndpoint(std::string_view text)
{
    const auto colon = text.rfind(':');
    if (colon == std::string_view::npos) {
        return std::nullopt;
    }
    Endpoint endpoint;
    const char* const end = text.data() + text.size();
    const auto [rest, error] = std::from_chars(text.data() + colon + 1, end, endpoint.port);
    if (error != std::errc() || rest != end) {
        return std::nullopt;
    }

    const auto host = text.substr(0, colon);
    if (host == "localhost") {
        return endpoint;
    }
    const bool isBracketed = host.starts_with('[') && host.ends_with(']');
    endpoint.address = isBracketed ? host.substr(1, host.size() - 2) : host;
    in6_addr parsed{};
    if (inet_pton(isBracketed ? AF_INET6 : AF_INET, endpoint.address.c_str(), &parsed) != 1) {
        return std::nullopt;
    }
    return endpoint;
}

bool isLoopback(const Endpoint& endpoint)
{
    if (in_addr v4{}; inet_pton(AF_INET, endpoint.address.c_str(), &v4) == 1) {
        return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    }
    in6_addr v6{};
    return inet_pton(AF_INET6, endpoint.address.c_str(), &v6) == 1 &&
           std::ranges::equal(v6.s6_addr, in6addr_loopback.s6_addr);
}

} // namespace countersign::config
