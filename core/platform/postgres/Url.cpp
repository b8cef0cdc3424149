#include "postgres/Url.h"

#include "postgres/Backend.h"

#include <fmt/core.h>
#include <libpq-fe.h>

#include <charconv>
#include <memory>
#include <utility>

namespace countersign::postgres {
namespace {

using OptionArray = std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)>;

ConnectionOptions statedIn(const OptionArray& array)
{
    ConnectionOptions options;
    for (const auto* option = array.get(); option != nullptr && option->keyword != nullptr; ++option) {
        if (option->val != nullptr) {
            options.emplace(option->keyword, option->val);
        }
    }
    return options;
}

[[noreturn]] void refuseUrl(const std::string& cause)
{
    throw ConnectionError("the database URL is malformed: " + cause +
                          ". It should look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with any of "
                          "@ / : ? % in the password percent-encoded");
}

/// libpq puts whatever it took from the input between double quotes.
std::string withoutQuotations(std::string message)
{
    message.erase(message.find_last_not_of('\n') + 1);
    if (const auto first = message.find('"'); first != std::string::npos) {
        message.replace(first, message.rfind('"') - first + 1, "(not shown)");
    }
    return message;
}

std::string valueOf(const ConnectionOptions& options, const std::string& keyword)
{
    const auto found = options.find(keyword);
    return found == options.end() ? std::string() : found->second;
}

std::string firstOfList(const std::string& list)
{
    return list.substr(0, list.find(','));
}

/// An unescaped @ or / in a password spills its rest into other options, which errors and reviews do show.
void refuseSpilledPassword(const ConnectionOptions& options)
{
    const std::string host = valueOf(options, "host");
    if (!host.starts_with('/') && host.find('@') != std::string::npos) {
        refuseUrl("the host holds an @");
    }
    if (valueOf(options, "port").find_first_not_of("0123456789,") != std::string::npos) {
        refuseUrl("the port is not a number");
    }
    if (!options.contains("user") && valueOf(options, "dbname").find('@') != std::string::npos) {
        refuseUrl("it names no user, and the database holds an @");
    }
}

std::string percentEncoded(std::string_view text)
{
    std::string encoded;
    for (const char character : text) {
        const auto byte = static_cast<unsigned char>(character);
        const bool isPlain = byte < 0x80 && (std::isalnum(byte) != 0 || byte == '-' || byte == '.' || byte == '_');
        encoded += isPlain ? std::string(1, character) : fmt::format("%{:02X}", byte);
    }
    return encoded;
}

} // namespace

ConnectionOptions parseUrl(std::string_view url)
{
    if (url.find('\0') != std::string_view::npos) {
        refuseUrl("it holds a zero byte");
    }
    char* failure = nullptr;
    const OptionArray array(PQconninfoParse(std::string(url).c_str(), &failure), PQconninfoFree);
    const std::unique_ptr<char, decltype(&PQfreemem)> message(failure, PQfreemem);
    if (!array) {
        refuseUrl(message ? withoutQuotations(message.get()) : "out of memory");
    }
    ConnectionOptions options = statedIn(array);
    refuseSpilledPassword(options);
    return options;
}

std::string toUrl(const ConnectionOptions& options)
{
    ConnectionOptions rest = options;
    const auto take = [&rest](const std::string& keyword, const std::string& prefix = {}) {
        const std::string value = valueOf(rest, keyword);
        if (value.empty()) {
            return std::string();
        }
        rest.erase(keyword);
        return prefix + percentEncoded(value);
    };

    std::string url = "postgresql://";
    if (const std::string user = take("user"); !user.empty()) {
        url += user + take("password", ":") + '@';
    }
    // Lists and IPv6 addresses stay parameters, where they need no syntax of their own.
    if (const std::string host = valueOf(rest, "host");
        !host.empty() && host.find_first_of(",:") == std::string::npos) {
        url += take("host");
        url += take("port", ":");
    }
    url += '/' + take("dbname");

    char separator = '?';
    for (const auto& [keyword, value] : rest) {
        url += std::exchange(separator, '&') + keyword + '=' + percentEncoded(value);
    }
    return url;
}

std::string withOptions(std::string_view url, const ConnectionOptions& changes)
{
    ConnectionOptions options = changes;
    options.merge(parseUrl(url));
    return toUrl(options);
}

Location locate(std::string_view url)
{
    ConnectionOptions options = parseUrl(url);
    options.merge(statedIn(OptionArray(PQconndefaults(), PQconninfoFree)));

    Location location = {.host = firstOfList(valueOf(options, "host")),
                         .database = valueOf(options, "dbname"),
                         .user = valueOf(options, "user")};
    if (location.host.empty()) {
        location.host = firstOfList(valueOf(options, "hostaddr"));
    }
    if (location.host.empty()) {
        location.host = "localhost";
    }
    if (location.database.empty()) {
        location.database = location.user;
    }
    const std::string port = firstOfList(valueOf(options, "port"));
    if (!port.empty() && std::from_chars(port.data(), port.data() + port.size(), location.port).ec != std::errc()) {
        refuseUrl("the port is out of range");
    }
    return location;
}

} // namespace countersign::postgres
