#include "wire/Scram.h"

#include "wire/Crypto.h"
#include "wire/Frame.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::wire {
namespace {

[[noreturn]] void rejectScram(std::string_view cause)
{
    throw ProtocolError(fmt::format("malformed SCRAM message: {}", cause));
}

std::string_view takeScramField(std::string_view& message)
{
    const auto field = message.substr(0, message.find(','));
    message.remove_prefix(std::min(message.size(), field.size() + 1));
    return field;
}

std::string_view takeAttribute(std::string_view& message, char name)
{
    const auto field = takeScramField(message);
    if (field.size() < 2 || field[0] != name || field[1] != '=') {
        rejectScram(fmt::format("expected the attribute \"{}\"", name));
    }
    return field.substr(2);
}

} // namespace

ScramServer::ScramServer(Verifier verifier, std::string nonce, std::optional<std::string> certificateHash)
    : m_verifier(std::move(verifier))
    , m_nonce(std::move(nonce))
    , m_certificateHash(std::move(certificateHash))
{
}

void ScramServer::checkBinding(std::string_view mechanism, std::string_view flag) const
{
    if (mechanism == scramPlusMechanism && m_certificateHash) {
        if (flag != "p=tls-server-end-point") {
            rejectScram("SCRAM-SHA-256-PLUS needs the channel binding tls-server-end-point");
        }
    } else if (mechanism != scramMechanism) {
        throw ProtocolError("the client selected a SASL mechanism that was not offered");
    } else if (flag == "y" && m_certificateHash) {
        // The client would have bound the channel, so someone has struck the offer from our list.
        rejectScram("the client did not see the offer of channel binding");
    } else if (flag != "n" && flag != "y") {
        rejectScram("unexpected channel-binding flag");
    }
}

std::string ScramServer::challenge(std::string_view mechanism, std::string_view clientFirst)
{
    auto rest = clientFirst;
    checkBinding(mechanism, takeScramField(rest));
    if (!takeScramField(rest).empty()) {
        rejectScram("an authorization identity is not supported");
    }
    const auto bare = rest;
    const auto header = clientFirst.substr(0, clientFirst.size() - bare.size());
    m_expectedBinding = toBase64(std::string(header) + (mechanism == scramPlusMechanism ? *m_certificateHash : ""));

    // PostgreSQL's clients give their name in the start-up packet, and anything here.
    takeAttribute(rest, 'n');
    const auto clientNonce = takeAttribute(rest, 'r');
    if (clientNonce.empty() || !std::ranges::all_of(clientNonce, [](char c) { return c > ' ' && c <= '~'; })) {
        rejectScram("the nonce is not printable");
    }
    m_nonce.insert(0, clientNonce);

    auto serverFirst = fmt::format("r={},s={},i={}", m_nonce, toBase64(m_verifier.salt), m_verifier.iterations);
    m_transcript = fmt::format("{},{},", bare, serverFirst);
    return serverFirst;
}

std::optional<std::string> ScramServer::verify(std::string_view clientFinal) const
{
    auto rest = clientFinal;
    if (takeAttribute(rest, 'c') != m_expectedBinding) {
        rejectScram("the channel binding does not match");
    }
    if (takeAttribute(rest, 'r') != m_nonce) {
        rejectScram("the nonce does not match");
    }
    constexpr std::string_view proofPrefix = ",p=";
    const auto proofAt = clientFinal.rfind(proofPrefix);
    auto clientKey =
        proofAt == std::string_view::npos ? std::nullopt : fromBase64(clientFinal.substr(proofAt + proofPrefix.size()));
    if (!clientKey || clientKey->size() != digestLength) {
        rejectScram("the proof is missing or malformed");
    }

    const auto transcript = m_transcript + std::string(clientFinal.substr(0, proofAt));
    std::ranges::transform(*clientKey, hmacSha256(m_verifier.storedKey, transcript), clientKey->begin(),
                           [](char proof, char signature) { return static_cast<char>(proof ^ signature); });
    if (!equalInConstantTime(sha256(*clientKey), m_verifier.storedKey)) {
        return std::nullopt;
    }
    return "v=" + toBase64(hmacSha256(m_verifier.serverKey, transcript));
}

} // namespace countersign::wire
