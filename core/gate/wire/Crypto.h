#pragma once

#include <optional>
#include <string>
#include <string_view>

/// The primitives that SCRAM-SHA-256 is made of.
namespace countersign::wire {

constexpr std::size_t digestLength = 32;

std::string sha256(std::string_view data);
std::string hmacSha256(std::string_view key, std::string_view data);
std::string pbkdf2Sha256(std::string_view password, std::string_view salt, int iterations);
std::string randomBytes(std::size_t count);
bool equalInConstantTime(std::string_view left, std::string_view right);
std::string toBase64(std::string_view bytes);
std::optional<std::string> fromBase64(std::string_view text);

} // namespace countersign::wire
