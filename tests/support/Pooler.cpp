#include "support/Pooler.h"

#include "os/Files.h"
#include "os/Loopback.h"
#include "postgres/Url.h"

#include <fmt/core.h>

#include <algorithm>

#include <unistd.h>

namespace countersign::test {
namespace {

constexpr auto poolerLayout = R"([databases]
postgres = host={host} port={port} dbname={dbname} user={user} password={password}

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {listen}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = session
client_tls_sslmode = require
client_tls_cert_file = chain.crt
client_tls_key_file = server.key
{settings}
)";

/// PgBouncer will not run as root.
std::optional<os::User> handToPoolerUser(const std::filesystem::path& folder)
{
    auto user = os::isRoot() ? os::findUser("nobody") : std::nullopt;
    const auto hand = [&user](const std::filesystem::path& path) {
        if (user && ::chown(path.c_str(), user->id, user->group) != 0) {
            os::throwSystemError("cannot hand over " + path.string());
        }
    };
    hand(folder);
    std::ranges::for_each(std::filesystem::directory_iterator(folder), hand);
    return user;
}

} // namespace

Pooler::Pooler(const Database& database, const PoolerOptions& options)
    : m_port(os::freeLoopbackPort())
{
    const auto& folder = m_folder.path();
    makeChain(options.chain);
    auto target = postgres::parseUrl(database.url());
    os::writeFile(folder / "users", fmt::format("\"migrator.{}\" \"pooled\"\n", project));
    os::writeFile(folder / "pgbouncer.ini",
                  fmt::format(poolerLayout, fmt::arg("host", target["host"]), fmt::arg("port", target["port"]),
                              fmt::arg("dbname", target["dbname"]), fmt::arg("user", target["user"]),
                              fmt::arg("password", target["password"]), fmt::arg("listen", m_port),
                              fmt::arg("settings", options.settings)));
    m_process.emplace(os::Command{.program = os::findProgram("pgbouncer").value_or("/usr/sbin/pgbouncer"),
                                  .arguments = {"pgbouncer.ini"},
                                  .directory = folder,
                                  .user = handToPoolerUser(folder)});
    while (log().find("process up") == std::string::npos) {
        if (m_process->waitFor(std::chrono::milliseconds(10))) {
            throw std::runtime_error("PgBouncer did not start: " + log());
        }
    }
}

std::string Pooler::url() const
{
    return fmt::format("postgresql://migrator.{}:pooled@127.0.0.1:{}/postgres", project, m_port);
}

std::filesystem::path Pooler::certificate(const std::string& name) const
{
    return m_folder.path() / (name + ".crt");
}

std::string Pooler::fingerprint(const std::string& name) const
{
    const auto line = openssl({"x509", "-noout", "-fingerprint", "-sha256", "-in", certificate(name)});
    return line.substr(0, line.find('\n'));
}

std::string Pooler::log() const
{
    return m_process->errors();
}

std::string Pooler::openssl(std::vector<std::string> arguments) const
{
    const auto result =
        os::run({.program = "openssl", .arguments = std::move(arguments), .directory = m_folder.path()});
    if (result.status != 0) {
        throw std::runtime_error("openssl failed: " + result.errors);
    }
    return result.output;
}

void Pooler::makeCertificate(const std::string& name, const std::string& issuer) const
{
    std::vector<std::string> arguments{"req",   "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                                       "-nodes"};
    arguments.insert(arguments.end(), {"-subj", "/CN=" + name, "-keyout", name + ".key", "-out", name + ".crt"});
    if (!issuer.empty()) {
        arguments.insert(arguments.end(), {"-CA", issuer + ".crt", "-CAkey", issuer + ".key"});
    }
    if (name == "server") {
        arguments.insert(arguments.end(), {"-addext", "subjectAltName=IP:127.0.0.1"});
    }
    openssl(std::move(arguments));
}

void Pooler::makeChain(PoolerOptions::Chain chain) const
{
    makeCertificate("stranger");
    makeCertificate("root");
    makeCertificate("intermediate", "root");
    makeCertificate("server", "intermediate");
    auto presented = os::readFile(certificate("server"));
    if (chain != PoolerOptions::Chain::OnlyTheServers) {
        presented += os::readFile(certificate("intermediate"));
    }
    if (chain == PoolerOptions::Chain::Whole) {
        presented += os::readFile(certificate("root"));
    }
    os::writeFile(certificate("chain"), presented);
}

} // namespace countersign::test
