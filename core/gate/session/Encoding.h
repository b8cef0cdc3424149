#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace countersign::session {

bool isAscii(std::string_view text);

/// A client's encoding. The gate reads and shows everything in UTF-8, and sends the target the client's own bytes.
class Encoding {
public:
    /// As the server reports it in client_encoding.
    explicit Encoding(std::string_view name);

    [[nodiscard]] const std::string& name() const { return m_name; }
    /// Gives nothing for bytes that are not valid in this encoding.
    [[nodiscard]] std::optional<std::string> toUtf8(std::string_view text) const;
    /// For a text that came from toUtf8, or a part of one.
    [[nodiscard]] std::string fromUtf8(std::string_view text) const;

private:
    std::string m_name;
};

std::size_t countCharacters(std::string_view utf8);

} // namespace countersign::session
