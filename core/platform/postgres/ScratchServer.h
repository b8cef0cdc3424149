#pragma once

#include "os/Process.h"
#include "os/TemporaryDirectory.h"

#include <cstdint>
#include <map>
#include <optional>
#include <stop_token>
#include <string>

namespace countersign::postgres {

/// A private PostgreSQL server that lasts as long as this object, and never longer than this process.
/// It makes no promise of durability. Started by root, it runs as an unprivileged user. Every login takes SCRAM.
class ScratchServer {
public:
    enum class Reach { UnixSocket, Loopback };

    struct Options {
        /// Loopback adds a free TCP port of 127.0.0.1 to the Unix socket in the private folder.
        Reach reach = Reach::UnixSocket;
        /// As in postgresql.conf, without quotes.
        std::map<std::string, std::string> settings;
        /// Empty for programFolder().
        std::filesystem::path programs;
        /// Where the private folder is made. Empty for the system's temporary folder.
        std::filesystem::path parent;
        std::string superuser = "postgres";
        /// Makes a start that is under way fail at once.
        std::stop_token stop;
    };

    /// Returns once the server answers. Throws std::runtime_error, with the server's own words, if it does not.
    explicit ScratchServer(Options options);

    /// The superuser has a random password.
    [[nodiscard]] std::string superuserUrl(const std::string& database = "postgres") const;
    [[nodiscard]] std::string url(const std::string& user, const std::string& password,
                                  const std::string& database) const;

    /// 127.0.0.1, or the folder of the socket.
    [[nodiscard]] std::string host() const;
    [[nodiscard]] std::uint16_t port() const { return m_port; }
    [[nodiscard]] const std::filesystem::path& folder() const { return m_folder.path(); }
    [[nodiscard]] std::filesystem::path dataFolder() const { return folder() / "data"; }
    /// All that the server has logged.
    [[nodiscard]] std::string log() const;

    /// Ends every connection at once, as a crash would. start() brings back the same data on the same port.
    void stop();
    void start();

private:
    [[nodiscard]] std::filesystem::path logFile() const { return folder() / "server.log"; }
    [[nodiscard]] os::Command command(const std::string& program) const;
    void createCluster() const;
    void awaitAnswer();

    Options m_options;
    std::optional<os::User> m_user;
    os::TemporaryDirectory m_folder;
    std::string m_password;
    std::uint16_t m_port;
    std::optional<os::Process> m_process;
};

} // namespace countersign::postgres
