#include "doctor/credentials/Urls.h"

#include "doctor/credentials/Settings.h"
#include "hosting/Identity.h"

#include <QByteArray>

namespace countersign::doctor {
namespace {

constexpr std::size_t mostReadings = 8;

/// What ends a URL that stands in a command, a list or a sentence.
constexpr std::string_view closers = "';)\\#|>";

std::string percentDecoded(std::string_view text)
{
    return QByteArray::fromPercentEncoding(QByteArray::fromStdString(std::string(text))).toStdString();
}

bool isPostgresScheme(std::string_view scheme)
{
    const std::string name = inUpperCase(scheme);
    return mentions(name, "POSTG") || mentions(name, "PG") || name == "ECTO";
}

void addServer(Login& login, std::string_view server)
{
    const auto colon = server.rfind(':');
    const bool hasPort = colon != std::string_view::npos && !server.ends_with(']');
    login.hosts.insert(percentDecoded(hasPort ? server.substr(0, colon) : server));
    if (hasPort && colon + 1 < server.size()) {
        login.ports.emplace(server.substr(colon + 1));
    }
}

void replaceBy(std::set<std::string>& values, const std::string& list)
{
    if (!list.empty()) {
        const auto items = hosting::listItems(list);
        values = {items.begin(), items.end()};
    }
}

UrlLogin readingOf(std::string_view userInfo, std::string_view rest)
{
    auto parameters = parametersOf(rest);
    rest = rest.substr(0, std::min(rest.find('?'), rest.find_first_of(closers)));
    const auto slash = std::min(rest.find('/'), rest.size());
    const auto colon = std::min(userInfo.find(':'), userInfo.size());

    Login login{.options = parameters["options"]};
    for (const std::string& server : hosting::listItems(rest.substr(0, slash))) {
        addServer(login, server);
    }
    const std::string_view path = rest.substr(std::min(slash + 1, rest.size()));
    replaceBy(login.databases, percentDecoded(path.substr(0, path.find_last_not_of(",.") + 1)));
    replaceBy(login.users, percentDecoded(userInfo.substr(0, colon)));
    replaceBy(login.hosts, parameters["host"]);
    replaceBy(login.ports, parameters["port"]);
    replaceBy(login.databases, parameters["dbname"]);
    replaceBy(login.users, parameters["user"]);
    if (const std::string& address = parameters["hostaddr"]; !address.empty()) {
        login.hosts.erase("");
        login.hosts.insert(address);
    }
    return {std::move(login), isRealSecret(userInfo.substr(std::min(colon + 1, userInfo.size()))) ||
                                  isRealSecret(parameters["password"])};
}

} // namespace

std::vector<UrlLogin> readingsOfUrl(std::string_view url)
{
    constexpr std::string_view separator = "://";
    const auto schemeSize = url.find(separator);
    if (!isPostgresScheme(url.substr(0, schemeSize))) {
        return {};
    }
    url.remove_prefix(schemeSize + separator.size());
    std::vector<UrlLogin> readings;
    if (!mentions(url.substr(0, url.find_first_of("/?")), "@")) {
        readings.push_back(readingOf({}, url));
    }
    for (auto at = url.find('@'); at != std::string_view::npos && readings.size() < mostReadings;
         at = url.find('@', at + 1)) {
        readings.push_back(readingOf(url.substr(0, at), url.substr(at + 1)));
    }
    return readings;
}

std::map<std::string, std::string> parametersOf(std::string_view url)
{
    std::map<std::string, std::string> parameters;
    for (auto start = url.find('?'); start != std::string_view::npos; start = url.find('&', start + 1)) {
        const std::string_view pair = url.substr(start + 1, url.find('&', start + 1) - start - 1);
        if (const auto equals = pair.find('='); equals != std::string_view::npos) {
            const std::string_view value = pair.substr(equals + 1);
            parameters.emplace(pair.substr(0, equals), percentDecoded(value.substr(0, value.find_first_of("'\\", 1))));
        }
    }
    return parameters;
}

} // namespace countersign::doctor
