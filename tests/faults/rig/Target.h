#pragma once

#include "postgres/Connection.h"
#include "postgres/ScratchServer.h"

namespace countersign::faults {

/// A PostgreSQL server with the workload's tables, which logs each statement that changes anything.
class Target {
public:
    /// The rows of `counters`. They are few, so that agents wait for each other's locks.
    static constexpr int counters = 6;

    Target();

    [[nodiscard]] std::uint16_t port() const { return m_server.port(); }
    /// The gate's login, by way of that port.
    [[nodiscard]] static std::string urlThrough(std::uint16_t port);
    [[nodiscard]] postgres::Connection connectAsSuperuser() const;
    [[nodiscard]] std::string log() const { return m_server.log(); }
    [[nodiscard]] pid_t processId() const;

    /// Clients get no error, and the next start recovers from the write-ahead log.
    void crash() { m_server.stop(); }
    /// Clients get a fatal error.
    void shutDown();
    void start() { m_server.start(); }

private:
    postgres::ScratchServer m_server;
    os::FileDescriptor m_reservedPort;
};

/// What a running server's postmaster.pid says.
struct Postmaster {
    explicit Postmaster(const std::filesystem::path& dataFolder);

    pid_t processId = 0;
    /// The id of its System V segment, with which it locks its data folder.
    int sharedMemory = -1;
};

} // namespace countersign::faults
