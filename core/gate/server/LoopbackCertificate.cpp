#include "server/LoopbackCertificate.h"

#include "os/Files.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <array>
#include <memory>

namespace countersign::server {
namespace {

using OwnedBio = std::unique_ptr<BIO, decltype(&BIO_free)>;
using OwnedCertificate = std::unique_ptr<X509, decltype(&X509_free)>;
using OwnedKey = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;

constexpr int certificateDays = 3650;
constexpr std::time_t renewalSeconds = 365L * 24 * 60 * 60;
constexpr int serialNumberBits = 127;

constexpr auto loopbackExtensions =
    std::to_array<std::pair<int, const char*>>({{NID_subject_alt_name, "DNS:localhost,IP:127.0.0.1,IP:::1"},
                                                {NID_basic_constraints, "critical,CA:FALSE"},
                                                {NID_ext_key_usage, "serverAuth"}});

void requireMade(bool succeeded)
{
    if (!succeeded) {
        throw std::runtime_error("OpenSSL could not make the gate's certificate for loopback");
    }
}

bool isServiceable(const config::Tls& files)
{
    const OwnedBio certificateFile(BIO_new_file(files.certificate.c_str(), "r"), BIO_free);
    const OwnedBio keyFile(BIO_new_file(files.key.c_str(), "r"), BIO_free);
    if (!certificateFile || !keyFile) {
        return false;
    }
    const auto noPassphrase = [](char*, int, int, void*) { return 0; };
    const OwnedCertificate certificate(PEM_read_bio_X509(certificateFile.get(), nullptr, noPassphrase, nullptr),
                                       X509_free);
    const OwnedKey key(PEM_read_bio_PrivateKey(keyFile.get(), nullptr, noPassphrase, nullptr), EVP_PKEY_free);
    auto renewal = std::time(nullptr) + renewalSeconds;
    return certificate && key && X509_check_private_key(certificate.get(), key.get()) == 1 &&
           X509_cmp_time(X509_get0_notAfter(certificate.get()), &renewal) > 0;
}

OwnedCertificate selfSigned(EVP_PKEY* key)
{
    OwnedCertificate owner(X509_new(), X509_free);
    const std::unique_ptr<BIGNUM, decltype(&BN_free)> serial(BN_new(), BN_free);
    requireMade(owner && serial && BN_rand(serial.get(), serialNumberBits, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1);
    auto* certificate = owner.get();
    auto* name = X509_get_subject_name(certificate);
    const auto* commonName = reinterpret_cast<const unsigned char*>("countersign-gate");
    requireMade(X509_set_version(certificate, X509_VERSION_3) == 1 &&
                BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)) != nullptr &&
                X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, nullptr) != nullptr &&
                X509_time_adj_ex(X509_getm_notAfter(certificate), certificateDays, 0, nullptr) != nullptr &&
                X509_NAME_add_entry_by_NID(name, NID_commonName, MBSTRING_ASC, commonName, -1, -1, 0) == 1 &&
                X509_set_issuer_name(certificate, name) == 1 && X509_set_pubkey(certificate, key) == 1);
    for (const auto& [kind, value] : loopbackExtensions) {
        const std::unique_ptr<X509_EXTENSION, decltype(&X509_EXTENSION_free)> extension(
            X509V3_EXT_conf_nid(nullptr, nullptr, kind, value), X509_EXTENSION_free);
        requireMade(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
    }
    requireMade(X509_sign(certificate, key, EVP_sha256()) > 0);
    return owner;
}

template <typename Write>
void writePem(const std::filesystem::path& file, std::filesystem::perms mode, const Write& write)
{
    const OwnedBio memory(BIO_new(BIO_s_mem()), BIO_free);
    requireMade(memory && write(memory.get()) == 1);
    char* text = nullptr;
    const auto size = static_cast<std::size_t>(BIO_get_mem_data(memory.get(), &text));
    os::writeFile(file, {text, size}, mode);
}

} // namespace

config::Tls keepLoopbackCertificate(const std::filesystem::path& stateDir)
{
    config::Tls files{stateDir / "loopback.crt", stateDir / "loopback.key"};
    if (isServiceable(files)) {
        return files;
    }
    ERR_clear_error();
    const OwnedKey key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
    requireMade(key != nullptr);
    const auto certificate = selfSigned(key.get());
    writePem(files.key, os::privateFile,
             [&](BIO* out) { return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr); });
    writePem(files.certificate, os::publicFile, [&](BIO* out) { return PEM_write_bio_X509(out, certificate.get()); });
    return files;
}

} // namespace countersign::server
