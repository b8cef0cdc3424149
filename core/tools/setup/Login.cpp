#include "setup/Login.h"

#include "config/ConnectionShares.h"
#include "hosting/Address.h"
#include "hosting/Pooler.h"
#include "os/Files.h"
#include "postgres/Connection.h"
#include "postgres/Url.h"
#include "postgres/Verification.h"
#include "report/Visible.h"
#include "setup/ConfigFile.h"
#include "setup/Error.h"

#include <fmt/core.h>

namespace countersign::setup {
namespace {

std::string describeConnection(const std::string& url)
{
    const auto location = postgres::locate(url);
    const auto address = hosting::recognize(url);
    std::string text =
        report::visible(fmt::format("Logged in to {}:{} / {}{} as {}.", location.host, location.port, location.database,
                                    address.project.empty() ? "" : " of project " + address.project, address.role));
    if (postgres::verifiesServer(url)) {
        text += "\nThe gate verifies the server's certificate whenever it logs in.\n";
    } else if (postgres::forbidsTls(url)) {
        text += "\nThe URL says sslmode=disable, so the connection is neither encrypted nor verified.\n";
    } else {
        text += "\nThe URL leads to this machine, so no certificate is verified.\n";
    }
    if (const auto limit = address.maxConnections) {
        text += fmt::format("The pooler has few connections, so the gate holds at most {}, {} of them for agents. "
                            "The target's max_connections changes that.\n",
                            *limit, *limit - config::shares::reserved);
    }
    return text;
}

} // namespace

std::string usableUrl(std::string_view given)
{
    std::string url(trimmed(os::withoutByteOrderMark(given)));
    if (url.empty()) {
        throw Error("no database URL was given. Pass it on standard input, in COUNTERSIGN_DATABASE_URL or with --url");
    }
    // As it is copied from Supabase's dashboard.
    if (url.find("[YOUR-PASSWORD]") != std::string::npos) {
        throw Error("the URL still says [YOUR-PASSWORD]. Replace that, brackets and all, with the database's password");
    }
    if (const auto explanation = hosting::explainTransactionPooler(url)) {
        throw Error("the URL " + *explanation);
    }
    return url;
}

std::string tryLogin(const std::string& url)
{
    constexpr int oldestVersion = 150000;
    try {
        postgres::Connection connection(url);
        if (connection.serverVersion() < oldestVersion) {
            throw Error(fmt::format("the server is PostgreSQL {}, and the gate needs 15 or later",
                                    connection.serverVersion() / 10000));
        }
        hosting::examineRoute(connection, url);
        const bool isSuperuser = connection.query("SHOW is_superuser").rows.at(0).at(0) == "on";
        return describeConnection(url) +
               (isSuperuser ? "That role is a superuser. One that only owns the application's objects is safer.\n"
                            : "");
    } catch (const postgres::ConnectionError& error) {
        throw Error(fmt::format("cannot log in to the database: {}", error.what()));
    }
}

} // namespace countersign::setup
