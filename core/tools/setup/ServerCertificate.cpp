#include "setup/ServerCertificate.h"

#include "postgres/Url.h"
#include "setup/Error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <libpq-fe.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>
#include <memory>

#include <poll.h>

namespace countersign::setup {
namespace {

constexpr int handshakePatienceMilliseconds = 10'000;

/// A connection that libpq takes no further than the end of the TLS handshake.
class Handshake {
public:
    Handshake(const std::string& url, const std::string& sslMode, const std::string& authorities)
    {
        auto options = postgres::parseUrl(url);
        options.erase("password");
        options["sslmode"] = sslMode;
        options["sslrootcert"] = authorities;
        options["gssencmode"] = "disable";
        m_connection.reset(PQconnectStart(postgres::toUrl(options).c_str()));
        auto state = PQstatus(m_connection.get()) == CONNECTION_BAD ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING;
        while (tls() == nullptr && (state == PGRES_POLLING_READING || state == PGRES_POLLING_WRITING)) {
            const auto event = static_cast<short>(state == PGRES_POLLING_READING ? POLLIN : POLLOUT);
            pollfd socket{PQsocket(m_connection.get()), event, 0};
            if (::poll(&socket, 1, handshakePatienceMilliseconds) <= 0) {
                throw Error("cannot reach the database: it does not answer");
            }
            state = PQconnectPoll(m_connection.get());
        }
    }

    /// Null if the handshake failed.
    [[nodiscard]] SSL* tls() const
    {
        auto* session = static_cast<SSL*>(PQsslStruct(m_connection.get(), "OpenSSL"));
        return session != nullptr && SSL_is_init_finished(session) == 1 ? session : nullptr;
    }

    [[nodiscard]] std::string failure() const
    {
        const std::string message = PQerrorMessage(m_connection.get());
        return message.substr(0, message.find('\n'));
    }

private:
    std::unique_ptr<PGconn, decltype(&PQfinish)> m_connection{nullptr, PQfinish};
};

template <typename Print>
std::string printed(const Print& print)
{
    const std::unique_ptr<BIO, decltype(&BIO_free)> memory(BIO_new(BIO_s_mem()), BIO_free);
    print(memory.get());
    char* text = nullptr;
    const auto size = static_cast<std::size_t>(BIO_get_mem_data(memory.get(), &text));
    return {text, size};
}

std::string fingerprintOf(const X509* certificate)
{
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    if (X509_digest(certificate, EVP_sha256(), digest.data(), nullptr) != 1) {
        throw Error("the server's certificate cannot be read");
    }
    return fmt::format("{:02X}", fmt::join(digest, ":"));
}

} // namespace

PresentedAuthority fetchAuthority(const std::string& url)
{
    // Given a file that exists, libpq would verify against it, and show nothing of a server that fails.
    const Handshake handshake(url, "require", "/dev/null/none");
    auto* chain = handshake.tls() != nullptr ? SSL_get_peer_cert_chain(handshake.tls()) : nullptr;
    if (chain == nullptr || sk_X509_num(chain) == 0) {
        throw Error(fmt::format("cannot reach the database over TLS: {}. For a server that has no TLS, on a network "
                                "that you trust, add sslmode=disable to the URL",
                                handshake.failure()));
    }
    auto* last = sk_X509_value(chain, sk_X509_num(chain) - 1);
    const bool isSelfSigned = X509_self_signed(last, 0) == 1;
    if (!isSelfSigned && sk_X509_num(chain) == 1) {
        throw Error("the server does not present the authority that signed its certificate, so there is nothing to "
                    "pin. Give that authority's file with --ca-file");
    }
    // OpenSSL ends a chain at an intermediate authority only if its file marks it as trusted.
    if (!isSelfSigned) {
        X509_add1_trust_object(last, OBJ_nid2obj(NID_server_auth));
    }
    const auto printSubject = [&](BIO* out) {
        X509_NAME_print_ex(out, X509_get_subject_name(last), 0, XN_FLAG_RFC2253);
    };
    const auto printPem = [&](BIO* out) {
        return isSelfSigned ? PEM_write_bio_X509(out, last) : PEM_write_bio_X509_AUX(out, last);
    };
    return {printed(printSubject), fingerprintOf(last), printed(printPem)};
}

std::optional<std::filesystem::path> systemAuthoritiesFor(const std::string& url)
{
    const char* const chosen = std::getenv(X509_get_default_cert_file_env());
    const auto file =
        std::filesystem::absolute(chosen != nullptr && *chosen != '\0' ? chosen : X509_get_default_cert_file());
    return Handshake(url, "verify-ca", file).tls() != nullptr ? std::optional(file) : std::nullopt;
}

} // namespace countersign::setup
