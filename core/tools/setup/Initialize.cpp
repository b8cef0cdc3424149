#include "setup/Initialize.h"

#include "hosting/Address.h"
#include "hosting/Pooler.h"
#include "model/Names.h"
#include "os/Files.h"
#include "os/Loopback.h"
#include "postgres/Connection.h"
#include "postgres/Verification.h"
#include "setup/Agents.h"
#include "setup/ConfigFile.h"
#include "setup/Error.h"

#include <fmt/core.h>

namespace countersign::setup {
namespace {

constexpr std::string_view configTemplate =
    R"(# Relative paths start at this file's folder. SIGHUP makes the gate read it again.
state_dir = "state"
control_socket = {socket}
listen = {listen}
approvers = "allowed_signers"

# Agents connect to the database named `{target}`.
[targets.{target}]
url_file = "{target}.url"
{caLine}environment = {environment}
mode = "{mode}"  # read-only, strict (holds every change) or write (lets inserts pass)
access_rules = "{target}.access.toml"
)";

constexpr std::string_view accessRulesTemplate =
    R"(# Who may do what to which rows. Every held change to the schema is tried against these rules.
# `countersign rules draft` proposes a start, and the console offers a rule for each new table.
)";

constexpr std::string_view allowedSignersTemplate = "# Who may approve: one `NAME ssh-ed25519 AAAA...` on each line.\n";

/// Removes what it has made, unless told to keep it.
class NewFiles {
public:
    NewFiles() = default;
    NewFiles(const NewFiles&) = delete;
    NewFiles& operator=(const NewFiles&) = delete;
    ~NewFiles()
    {
        std::error_code ignored;
        for (; !m_paths.empty(); m_paths.pop_back()) {
            std::filesystem::remove(m_paths.back(), ignored);
        }
    }

    void ensurePrivateFolder(const std::filesystem::path& folder)
    {
        if (std::filesystem::create_directories(folder)) {
            m_paths.push_back(folder);
            std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
        }
    }

    void create(const std::filesystem::path& file, std::string_view content, std::filesystem::perms mode)
    {
        os::createFile(file, content, mode);
        m_paths.push_back(file);
    }

    void keep() { m_paths.clear(); }

private:
    std::vector<std::filesystem::path> m_paths;
};

void requireAbsent(std::initializer_list<std::filesystem::path> files)
{
    for (const auto& file : files) {
        if (std::filesystem::exists(std::filesystem::symlink_status(file))) {
            throw Error(fmt::format("{} already exists, and init replaces nothing. For another gate, name a file in "
                                    "another folder with --config",
                                    file.string()));
        }
    }
}

void requireUsable(const std::string& url)
{
    if (url.empty()) {
        throw Error("no database URL was given. Pass it on standard input, in COUNTERSIGN_DATABASE_URL or with --url");
    }
    if (const auto explanation = hosting::explainTransactionPooler(url)) {
        throw Error("the URL " + *explanation);
    }
}

/// Returns whether the login is a superuser's.
bool tryLogin(const std::string& url)
{
    constexpr int oldestVersion = 150000;
    try {
        postgres::Connection connection(url);
        if (connection.serverVersion() < oldestVersion) {
            throw Error(fmt::format("the server is PostgreSQL {}, and the gate needs 15 or later",
                                    connection.serverVersion() / 10000));
        }
        hosting::examineRoute(connection, url);
        return connection.query("SHOW is_superuser").rows.at(0).at(0) == "on";
    } catch (const postgres::ConnectionError& error) {
        throw Error(fmt::format("cannot log in to the database: {}", error.what()));
    }
}

std::string defaultListen()
{
    const config::Endpoint usual;
    return fmt::format("{}:{}", usual.address,
                       os::isLoopbackPortFree(usual.port) ? usual.port : os::freeLoopbackPort());
}

std::string configText(const InitOptions& options, const std::optional<std::filesystem::path>& caFile)
{
    const auto caLine = caFile ? fmt::format("ca_file = {}\n", tomlString(caFile->string())) : "";
    const auto socket = options.controlSocket.empty() ? "state/control.sock" : absolute(options.controlSocket).string();
    return fmt::format(configTemplate, fmt::arg("caLine", caLine), fmt::arg("socket", tomlString(socket)),
                       fmt::arg("listen", tomlString(options.listen.empty() ? defaultListen() : options.listen)),
                       fmt::arg("target", options.target), fmt::arg("environment", tomlString(options.environment)),
                       fmt::arg("mode", model::nameOf(options.mode)));
}

} // namespace

Installation initialize(const InitOptions& options)
{
    requirePlainName("target", options.target);
    const NewAgent agent(options.agent, {options.target});
    const auto folder = options.configFile.parent_path();
    const auto urlFile = folder / (options.target + ".url");
    const auto allowedSigners = folder / "allowed_signers";
    const auto accessRules = folder / (options.target + ".access.toml");
    requireAbsent({options.configFile, urlFile, allowedSigners, accessRules});

    const std::string url(trimmed(os::withoutByteOrderMark(options.databaseUrl)));
    requireUsable(url);
    const auto trust = establishTrust(url, options.trust);

    NewFiles files;
    files.ensurePrivateFolder(folder);
    auto caFile = trust.systemFile;
    if (trust.pem) {
        caFile = options.target + ".ca.pem";
        requireAbsent({folder / *caFile});
        files.create(folder / *caFile, *trust.pem, os::publicFile);
    }
    const bool isSuperuser = tryLogin(caFile ? postgres::verifiedBy(url, folder / *caFile) : url);

    files.ensurePrivateFolder(folder / "state");
    files.create(urlFile, url + '\n', os::privateFile);
    files.create(allowedSigners, allowedSignersTemplate, os::publicFile);
    files.create(accessRules, accessRulesTemplate, os::privateFile);
    const std::string text = configText(options, caFile) + agent.toToml();
    const auto config = loadDraft(options.configFile, text);
    if (config.listen.port == 0) {
        throw Error("the agent's URL needs a fixed port, so --listen cannot take 0");
    }
    files.create(options.configFile, text, os::privateFile);
    files.keep();
    return {.config = config, .agentUrl = agent.urls(config).front(), .hasSuperuserLogin = isSuperuser};
}

} // namespace countersign::setup
