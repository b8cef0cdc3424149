#include "server/Tls.h"

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include <array>

namespace countersign::server {
namespace {

/// As PostgreSQL's. libpq may read no more at once, and then waits on the socket for what OpenSSL already holds.
constexpr long largestTlsRecord = 8192;

void requireTls(int result, std::string_view key, const std::filesystem::path& file)
{
    if (result != 1) {
        std::array<char, 256> cause{};
        ERR_error_string_n(ERR_get_error(), cause.data(), cause.size());
        ERR_clear_error();
        throw config::ConfigError(fmt::format("{}: cannot be used as {}: {}", file.string(), key, cause.data()));
    }
}

} // namespace

TlsContext::TlsContext(const config::Tls& files)
    : m_context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free)
{
    auto* context = m_context.get();
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_max_send_fragment(context, largestTlsRecord);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_num_tickets(context, 0);
    // A daemon has no one to ask for a passphrase.
    SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });
    requireTls(SSL_CTX_use_certificate_chain_file(context, files.certificate.c_str()), "tls_cert", files.certificate);
    requireTls(SSL_CTX_use_PrivateKey_file(context, files.key.c_str(), SSL_FILETYPE_PEM), "tls_key", files.key);
    requireTls(SSL_CTX_check_private_key(context), "tls_key", files.key);
}

TlsSession TlsContext::accept(int socket) const
{
    TlsSession session(SSL_new(m_context.get()), SSL_free);
    if (!session || SSL_set_fd(session.get(), socket) != 1) {
        throw std::runtime_error("OpenSSL could not start a session");
    }
    SSL_set_accept_state(session.get());
    return session;
}

std::optional<std::string> TlsContext::certificateHash() const
{
    auto* certificate = SSL_CTX_get0_certificate(m_context.get());
    int algorithm = NID_undef;
    X509_get_signature_info(certificate, &algorithm, nullptr, nullptr, nullptr);
    const auto* digest = algorithm == NID_md5 || algorithm == NID_sha1 ? EVP_sha256() : EVP_get_digestbynid(algorithm);
    std::array<unsigned char, EVP_MAX_MD_SIZE> hash{};
    unsigned length = 0;
    if (digest == nullptr || X509_digest(certificate, digest, hash.data(), &length) != 1) {
        return std::nullopt;
    }
    return std::string(hash.begin(), hash.begin() + length);
}

} // namespace countersign::server
