#pragma once

#include "wire/Backend.h"
#include "wire/Startup.h"

namespace countersign::test {

/// A socket to a gate on loopback, for the start-up exchanges that libpq would not make. What goes wrong is thrown.
class RawClient {
public:
    enum class Pace { Whole, ByteByByte };

    explicit RawClient(std::uint16_t port, Pace pace = Pace::Whole);
    RawClient(const RawClient&) = delete;
    RawClient& operator=(const RawClient&) = delete;
    ~RawClient();

    void send(std::string_view bytes) const;
    /// A message without a type, as those before the login are.
    void sendPacket(std::size_t major, std::size_t minor, std::string_view body = {}) const;
    void sendStartup(const wire::Parameters& parameters, std::size_t minorVersion = 0) const;
    /// Takes the offer of SCRAM, and answers it to the last proof.
    void prove(std::string_view password) const;

    /// Fewer only if the gate has closed the connection.
    [[nodiscard]] std::string receiveBytes(std::size_t count) const;
    /// The next message of this type.
    std::string receive(char type) const;
    [[nodiscard]] wire::Diagnostic error() const;

private:
    int m_socket;
    Pace m_pace;
};

} // namespace countersign::test
