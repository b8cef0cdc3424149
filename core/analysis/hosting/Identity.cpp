#include "hosting/Identity.h"

#include "postgres/Url.h"

#include <algorithm>
#include <array>
#include <charconv>

#include <arpa/inet.h>
#include <unistd.h>

namespace countersign::hosting {
namespace {

constexpr auto namesOfThisMachine = std::to_array<std::string_view>(
    {"", "localhost", "localhost.localdomain", "localhost4", "localhost6", "ip6-localhost", "ip6-loopback",
     "host.docker.internal", "host.containers.internal"});

std::string inLowerCase(std::string text)
{
    std::ranges::transform(text, text.begin(), [](unsigned char byte) { return std::tolower(byte); });
    return text;
}

std::string ownHostName()
{
    std::array<char, 256> name{};
    ::gethostname(name.data(), name.size() - 1);
    return inLowerCase(name.data());
}

/// A connection to the unspecified address arrives at loopback too.
bool isOwnAddress(const std::string& host)
{
    constexpr std::string_view mapped = "::ffff:";
    if (in_addr v4{}; ::inet_aton(host.substr(host.starts_with(mapped) ? mapped.size() : 0).c_str(), &v4) != 0) {
        return v4.s_addr == 0 || ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    }
    in6_addr v6{};
    return ::inet_pton(AF_INET6, host.c_str(), &v6) == 1 && (std::ranges::equal(v6.s6_addr, in6addr_loopback.s6_addr) ||
                                                             std::ranges::equal(v6.s6_addr, in6addr_any.s6_addr));
}

} // namespace

std::string canonicalServer(std::string_view host)
{
    if (host.starts_with('[') && host.ends_with(']')) {
        host = host.substr(1, host.size() - 2);
    }
    std::string name = inLowerCase(std::string(host.substr(0, host.size() - (host.ends_with('.') ? 1 : 0))));
    if (name.starts_with('/') || name.starts_with('@') || name.ends_with(".localhost") || isOwnAddress(name) ||
        std::ranges::find(namesOfThisMachine, name) != namesOfThisMachine.end() || name == ownHostName()) {
        return std::string(thisMachine);
    }
    return name;
}

std::vector<std::string> listItems(std::string_view list)
{
    std::vector<std::string> items;
    for (std::size_t start = 0; start <= list.size(); start += items.back().size() + 1) {
        items.emplace_back(list.substr(start, list.find(',', start) - start));
    }
    return items;
}

std::vector<std::pair<std::string, std::uint16_t>> serversOf(std::string_view url)
{
    const auto first = postgres::locate(url);
    auto options = postgres::parseUrl(url);
    const auto ports = listItems(options["port"]);
    std::vector<std::pair<std::string, std::uint16_t>> servers{{first.host, first.port}};
    for (const char* keyword : {"host", "hostaddr"}) {
        const auto hosts = listItems(options[keyword]);
        for (std::size_t index = 0; index < hosts.size(); ++index) {
            std::uint16_t port = first.port;
            if (ports.size() > 1 && index < ports.size()) {
                port = postgres::Location().port;
                std::from_chars(ports[index].data(), ports[index].data() + ports[index].size(), port);
            }
            const std::pair server(hosts[index], port);
            if (!server.first.empty() && std::ranges::find(servers, server) == servers.end()) {
                servers.push_back(server);
            }
        }
    }
    return servers;
}

} // namespace countersign::hosting
