#include "wire/Scram.h"

#include "targets/Property.h"
#include "targets/Target.h"
#include "wire/Crypto.h"
#include "wire/Frame.h"

#include <fmt/core.h>

namespace countersign::fuzz {
namespace {

constexpr std::string_view serverNonce = "server";
constexpr std::string_view certificateHash = "hash of the certificate";

/// What a client derives from its password, by RFC 5802.
class ScramKeys {
public:
    explicit ScramKeys(std::string_view password)
    {
        const std::string salted = wire::pbkdf2Sha256(password, m_verifier.salt, m_verifier.iterations);
        m_clientKey = wire::hmacSha256(salted, "Client Key");
        m_verifier.storedKey = wire::sha256(m_clientKey);
        m_verifier.serverKey = wire::hmacSha256(salted, "Server Key");
    }

    [[nodiscard]] const wire::Verifier& verifier() const { return m_verifier; }

    /// `opening` is the first message of each side, as the two sign them.
    [[nodiscard]] std::string finalMessage(std::string_view opening, std::string_view unproven) const
    {
        std::string proof = wire::hmacSha256(m_verifier.storedKey, fmt::format("{},{}", opening, unproven));
        std::ranges::transform(proof, m_clientKey, proof.begin(), std::bit_xor<char>());
        return fmt::format("{},p={}", unproven, wire::toBase64(proof));
    }

    [[nodiscard]] std::string serverSignature(std::string_view opening, std::string_view unproven) const
    {
        return "v=" + wire::toBase64(wire::hmacSha256(m_verifier.serverKey, fmt::format("{},{}", opening, unproven)));
    }

private:
    wire::Verifier m_verifier{.iterations = 1, .salt = "salt"};
    std::string m_clientKey;
};

bool checkExchange(std::string_view mechanism, std::string_view first, std::string_view last, bool offersBinding)
{
    static const ScramKeys right("pencil");
    static const ScramKeys wrong("pen");
    wire::ScramServer server(right.verifier(), std::string(serverNonce),
                             offersBinding ? std::optional<std::string>(certificateHash) : std::nullopt);
    const auto challenge = unlessRefused<wire::ProtocolError>([&] { return server.challenge(mechanism, first); });
    if (!challenge) {
        return false;
    }

    const bool isBound = mechanism == wire::scramPlusMechanism;
    std::string_view bare = first;
    const auto flag = takeUpTo(bare, ',');
    require(isBound ? offersBinding : mechanism == wire::scramMechanism, "only an offered mechanism is accepted");
    require(isBound ? flag == "p=tls-server-end-point" : flag == "n" || (flag == "y" && !offersBinding),
            "channel binding is not downgraded");
    require(takeUpTo(bare, ',').empty(), "nobody logs in on behalf of another");

    const std::string opening = fmt::format("{},{}", bare, *challenge);
    takeUpTo(bare, ',');
    const std::string nonce = fmt::format("{}{}", takeUpTo(bare, ','), serverNonce);
    require(*challenge == nonce + ",s=c2FsdA==,i=1", "the challenge extends the client's nonce");

    const std::string binding = wire::toBase64(fmt::format("{},,{}", flag, isBound ? certificateHash : ""));
    const std::string honest = fmt::format("c={},{}", binding, nonce);
    require(server.verify(right.finalMessage(opening, honest)) == right.serverSignature(opening, honest),
            "the right password logs in");
    require(!server.verify(wrong.finalMessage(opening, honest)), "a wrong password does not log in");

    const auto logsIn = [&](std::string_view message) {
        return unlessRefused<wire::ProtocolError>([&] { return server.verify(message).has_value(); }).value_or(false);
    };
    const auto unproven = last.substr(0, last.rfind(",p="));
    const std::string proven = right.finalMessage(opening, unproven);
    require(!logsIn(proven) || proven.starts_with(honest + ','), "even a true proof needs this binding and nonce");
    const bool isAccepted = logsIn(last);
    require(!isAccepted || last == proven, "nothing but the true proof logs in");
    return isAccepted;
}

bool checkVerifier(std::string_view text)
{
    const auto verifier = wire::Verifier::parse(text);
    if (verifier) {
        const std::string written = verifier->toString();
        // The number of iterations may have zeros in front.
        require(text.ends_with(written.substr(written.find('$') + 1)), "a verifier is written as it was read");
        require(verifier->iterations > 0 && !verifier->salt.empty() &&
                    verifier->storedKey.size() == wire::digestLength &&
                    verifier->serverKey.size() == wire::digestLength,
                "a verifier is whole");
    }
    return verifier.has_value();
}

} // namespace

/// The input is three lines (the mechanism, and the client's first and final messages), and also a verifier.
bool checkScram(std::string_view input)
{
    std::string_view last = input;
    const auto mechanism = takeUpTo(last, '\n');
    const auto first = takeUpTo(last, '\n');
    const bool logsInPlainly = checkExchange(mechanism, first, last, false);
    const bool logsInOverTls = checkExchange(mechanism, first, last, true);
    return checkVerifier(input) || logsInPlainly || logsInOverTls;
}

} // namespace countersign::fuzz
