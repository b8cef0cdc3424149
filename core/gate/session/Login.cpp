#include "session/Login.h"

#include "classify/Classifier.h"
#include "session/Errors.h"
#include "sql/Scanner.h"
#include "wire/Crypto.h"
#include "wire/SqlState.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::session {
namespace {

enum class Authentication : std::size_t { Ok = 0, Sasl = 10, SaslContinue = 11, SaslFinal = 12 };

constexpr std::size_t largestSaslMessage = 4096;
constexpr std::size_t nonceBytes = 18;
constexpr std::size_t protocolVersion = 3U << 16U;

void writeAuthentication(std::string& out, Authentication kind, std::string_view data = {})
{
    wire::Writer(out, wire::backend::authentication).int32(static_cast<std::size_t>(kind)).bytes(data);
}

[[noreturn]] void refuseLogin(std::string_view sqlState, std::string message, std::string hint = {})
{
    throw errors::Abort{wire::Diagnostic::fatal(sqlState, std::move(message), std::move(hint))};
}

/// As the server does, since the name goes into logs and views.
std::string printableName(std::string_view name)
{
    std::string printable(name.substr(0, 63));
    std::ranges::replace_if(
        printable, [](char character) { return character < ' ' || character > '~'; }, '?');
    return printable;
}

bool meansFalse(std::string_view value)
{
    const auto word = sql::lowerCase(value);
    return word == "false" || word == "off" || word == "no" || word == "0";
}

void addSetting(Identity& identity, const std::string& givenName, const std::string& value)
{
    const auto name = sql::lowerCase(givenName);
    if (name == "application_name") {
        identity.application = printableName(value);
    } else if (name == "default_transaction_read_only" || classify::isHarmlessSetting(name, value)) {
        identity.settings.emplace_back(name, value);
    } else {
        refuseLogin(wire::sqlstate::insufficientPrivilege,
                    fmt::format("the gate does not allow this value of \"{}\" at start-up", printableName(name)),
                    "Connect without it. A SET can ask the operator for it.");
    }
}

} // namespace

Login::Login(Rules rules)
    : m_rules(std::move(rules))
{
}

Login::Event Login::receive(std::string_view bytes)
{
    m_input += bytes;
    try {
        while (true) {
            if (auto event = step()) {
                return std::move(*event);
            }
        }
    } catch (const wire::ProtocolError& error) {
        return deny(wire::Diagnostic::fatal(wire::sqlstate::protocolViolation, error.what()));
    } catch (const errors::Abort& abort) {
        return deny(abort.error);
    }
}

void Login::tlsEstablished(std::optional<std::string> certificateHash)
{
    m_isEncrypted = true;
    m_certificateHash = std::move(certificateHash);
}

std::optional<Login::Event> Login::step()
{
    if (m_stage == Stage::Startup) {
        const auto packet = wire::takeStartupPacket(m_input);
        return packet ? handle(*packet) : NeedsBytes{};
    }
    const auto header = wire::peekHeader(m_input);
    if (header && (header->type != wire::frontend::password || header->size > largestSaslMessage)) {
        throw wire::ProtocolError("expected a SASL response");
    }
    if (!header || header->size > m_input.size()) {
        return NeedsBytes{};
    }
    const auto message = m_input.substr(0, header->size);
    m_input.erase(0, header->size);
    return authenticate(wire::Frame{message}.body());
}

std::optional<Login::Event> Login::handle(const wire::StartupPacket& packet)
{
    if (const auto* cancel = std::get_if<wire::CancelRequest>(&packet)) {
        return *cancel;
    }
    if (const auto* startup = std::get_if<wire::StartupMessage>(&packet)) {
        begin(*startup);
        return std::nullopt;
    }
    const bool asksForTls = std::holds_alternative<wire::SslRequest>(packet);
    if (std::exchange(asksForTls ? m_hasAskedForTls : m_hasAskedForGss, true)) {
        throw wire::ProtocolError("encryption was requested twice");
    }
    if (!asksForTls || !m_rules.offersTls) {
        m_toClient += 'N';
        return std::nullopt;
    }
    // Anyone on the path could have put these bytes there, to be taken for a part of the encrypted conversation.
    if (!m_input.empty()) {
        throw wire::ProtocolError("received unencrypted data after SSL request");
    }
    m_toClient += 'S';
    return StartTls{};
}

void Login::begin(const wire::StartupMessage& startup)
{
    if (startup.majorVersion != 3) {
        refuseLogin(wire::sqlstate::featureNotSupported,
                    fmt::format("unsupported frontend protocol {}.{}: the gate supports 3.0", startup.majorVersion,
                                startup.minorVersion));
    }
    std::vector<std::string> extensions;
    wire::Parameters settings;
    for (const auto& [name, value] : startup.parameters) {
        if (name == "user") {
            m_identity.user = value;
        } else if (name == "database") {
            m_identity.database = value;
        } else if (name == "options") {
            const auto options = wire::parseOptions(value);
            settings.insert(settings.begin(), options.begin(), options.end());
        } else if (name.starts_with("_pq_.")) {
            extensions.push_back(name);
        } else if (name != "replication") {
            settings.emplace_back(name, value);
        } else if (!meansFalse(value)) {
            refuseLogin(wire::sqlstate::featureNotSupported, "the gate does not allow replication connections");
        }
    }
    for (const auto& [name, value] : settings) {
        addSetting(m_identity, name, value);
    }
    if (m_identity.user.empty()) {
        refuseLogin(wire::sqlstate::invalidAuthorizationSpecification, "no user name was given at start-up");
    }
    if (m_identity.database.empty()) {
        m_identity.database = m_identity.user;
    }
    if (m_rules.requiresTls && !m_isEncrypted) {
        refuseLogin(wire::sqlstate::invalidAuthorizationSpecification,
                    "the gate accepts connections from other machines only over TLS",
                    "Connect with sslmode=verify-full.");
    }
    auto verifier = m_rules.verifierFor(m_identity.user);
    if (const auto* refusal = std::get_if<wire::Diagnostic>(&verifier)) {
        throw errors::Abort{*refusal};
    }

    if (startup.minorVersion != 0 || !extensions.empty()) {
        wire::Writer negotiation(m_toClient, wire::backend::negotiateProtocolVersion);
        negotiation.int32(protocolVersion).int32(extensions.size());
        std::ranges::for_each(extensions, [&](const std::string& name) { negotiation.text(name); });
    }
    const auto plus = m_certificateHash ? std::string(wire::scramPlusMechanism) + '\0' : std::string();
    writeAuthentication(m_toClient, Authentication::Sasl, plus + std::string(wire::scramMechanism) + '\0' + '\0');
    m_scram.emplace(std::get<wire::Verifier>(std::move(verifier)), wire::toBase64(wire::randomBytes(nonceBytes)),
                    m_certificateHash);
    m_stage = Stage::FirstMessage;
}

std::optional<Login::Event> Login::authenticate(std::string_view body)
{
    if (m_stage == Stage::FirstMessage) {
        wire::Reader reader(body);
        const auto mechanism = reader.text();
        const auto challenge = m_scram->challenge(mechanism, reader.value().value_or(""));
        writeAuthentication(m_toClient, Authentication::SaslContinue, challenge);
        m_stage = Stage::FinalMessage;
        return std::nullopt;
    }
    // Logins that were begun side by side must not add up to more guesses than the limit allows.
    if (const auto again = m_rules.verifierFor(m_identity.user); std::holds_alternative<wire::Diagnostic>(again)) {
        throw errors::Abort{std::get<wire::Diagnostic>(again)};
    }
    const auto signature = m_scram->verify(body);
    if (!signature) {
        refuseLogin(wire::sqlstate::invalidPassword,
                    fmt::format("password authentication failed for user \"{}\"", printableName(m_identity.user)));
    }
    writeAuthentication(m_toClient, Authentication::SaslFinal, *signature);
    writeAuthentication(m_toClient, Authentication::Ok);
    return m_identity;
}

Login::Event Login::deny(const wire::Diagnostic& error)
{
    error.encode(m_toClient);
    return Denied{m_identity.user, std::string(error.message()), error.sqlState() == wire::sqlstate::invalidPassword};
}

} // namespace countersign::session
