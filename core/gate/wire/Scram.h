#pragma once

#include "wire/Verifier.h"

namespace countersign::wire {

constexpr std::string_view scramMechanism = "SCRAM-SHA-256";
constexpr std::string_view scramPlusMechanism = "SCRAM-SHA-256-PLUS";

/// The server's side of one SCRAM exchange (RFC 5802, RFC 7677). A malformed message is a ProtocolError.
class ScramServer {
public:
    /// `certificateHash` is the tls-server-end-point of RFC 5929, where the server offered channel binding.
    ScramServer(Verifier verifier, std::string nonce, std::optional<std::string> certificateHash);

    /// Answers the client's first message.
    std::string challenge(std::string_view mechanism, std::string_view clientFirst);

    /// Answers the client's final message, or gives nothing if its proof is wrong.
    [[nodiscard]] std::optional<std::string> verify(std::string_view clientFinal) const;

private:
    void checkBinding(std::string_view mechanism, std::string_view flag) const;

    Verifier m_verifier;
    std::string m_nonce;
    std::optional<std::string> m_certificateHash;
    std::string m_expectedBinding;
    std::string m_transcript;
};

} // namespace countersign::wire
