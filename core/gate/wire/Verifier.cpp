#include "wire/Verifier.h"

#include "wire/Crypto.h"

#include <fmt/core.h>

#include <charconv>

namespace countersign::wire {
namespace {

std::string_view takeUntil(std::string_view& text, char separator)
{
    const auto end = text.find(separator);
    const auto taken = text.substr(0, end);
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
    return taken;
}

} // namespace

Verifier Verifier::fromPassword(std::string_view password)
{
    Verifier verifier{defaultIterations, randomBytes(saltLength)};
    const auto salted = pbkdf2Sha256(password, verifier.salt, verifier.iterations);
    verifier.storedKey = sha256(hmacSha256(salted, "Client Key"));
    verifier.serverKey = hmacSha256(salted, "Server Key");
    return verifier;
}

Verifier Verifier::decoy(std::string_view secret, std::string_view user)
{
    return {defaultIterations, hmacSha256(secret, user).substr(0, saltLength), randomBytes(digestLength),
            randomBytes(digestLength)};
}

std::optional<Verifier> Verifier::parse(std::string_view text)
{
    if (takeUntil(text, '$') != "SCRAM-SHA-256") {
        return std::nullopt;
    }
    Verifier verifier;
    const auto iterations = takeUntil(text, ':');
    const auto parsed = std::from_chars(iterations.begin(), iterations.end(), verifier.iterations);
    verifier.salt = fromBase64(takeUntil(text, '$')).value_or("");
    verifier.storedKey = fromBase64(takeUntil(text, ':')).value_or("");
    verifier.serverKey = fromBase64(text).value_or("");
    const bool isWhole = parsed.ptr == iterations.end() && verifier.iterations > 0 && !verifier.salt.empty() &&
                         verifier.storedKey.size() == digestLength && verifier.serverKey.size() == digestLength;
    return isWhole ? std::optional(verifier) : std::nullopt;
}

std::string Verifier::toString() const
{
    return fmt::format("SCRAM-SHA-256${}:{}${}:{}", iterations, toBase64(salt), toBase64(storedKey),
                       toBase64(serverKey));
}

} // namespace countersign::wire
