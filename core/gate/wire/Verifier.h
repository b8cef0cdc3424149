#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace countersign::wire {

/// What the gate keeps of an agent's password (RFC 5803, which is also PostgreSQL's format).
struct Verifier {
    static constexpr int defaultIterations = 4096;
    static constexpr std::size_t saltLength = 16;

    int iterations = 0;
    std::string salt;
    std::string storedKey;
    std::string serverKey;

    /// With a fresh salt. The password must be printable ASCII, which SASLprep leaves alone.
    static Verifier fromPassword(std::string_view password);
    /// Matches no password, and has the same salt each time, so that a login does not tell whether a user exists.
    static Verifier decoy(std::string_view secret, std::string_view user);
    static std::optional<Verifier> parse(std::string_view text);

    [[nodiscard]] std::string toString() const;
};

} // namespace countersign::wire
