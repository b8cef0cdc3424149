#pragma once

#include "support/Postgres.h"

namespace countersign::test {

struct PoolerOptions {
    enum class Chain { Whole, WithoutRoot, OnlyTheServers };

    /// How much of its chain of certificates it presents.
    Chain chain = Chain::Whole;
    /// Lines for the end of the section `[pgbouncer]`, which override those before.
    std::string settings;
};

/// A real PgBouncer in session mode on loopback, in front of one database. It insists on TLS, with a certificate from
/// a private authority by way of an intermediate one, and takes the login `migrator.PROJECT` for the role `migrator`.
class Pooler {
public:
    static constexpr const char* project = "abcdefghijklmnopqrst";

    /// Returns once it listens.
    explicit Pooler(const Database& database, const PoolerOptions& options = {});

    /// It says nothing of TLS.
    [[nodiscard]] std::string url() const;
    /// `root` and `intermediate` vouch for it, and `stranger` does not.
    [[nodiscard]] std::filesystem::path certificate(const std::string& name) const;
    /// The line that `openssl x509` prints for that certificate.
    [[nodiscard]] std::string fingerprint(const std::string& name) const;
    [[nodiscard]] std::string log() const;

private:
    std::string openssl(std::vector<std::string> arguments) const;
    void makeCertificate(const std::string& name, const std::string& issuer = {}) const;
    void makeChain(PoolerOptions::Chain chain) const;

    os::TemporaryDirectory m_folder{"countersign-pooler"};
    std::uint16_t m_port;
    std::optional<os::Process> m_process;
};

} // namespace countersign::test
