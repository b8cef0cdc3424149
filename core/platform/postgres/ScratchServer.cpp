#include "postgres/ScratchServer.h"

#include "os/Files.h"
#include "os/Loopback.h"
#include "os/Random.h"
#include "os/Stoppable.h"
#include "postgres/Connection.h"
#include "postgres/Programs.h"
#include "postgres/Url.h"

#include <fstream>

#include <sys/shm.h>
#include <unistd.h>

namespace countersign::postgres {
namespace {

using namespace std::chrono_literals;

constexpr auto startTime = 120s;
/// PostgreSQL's "immediate shutdown", which still releases its shared memory.
constexpr int shutdownSignal = SIGQUIT;

/// Not `postgres`, which may own a real cluster's files.
std::optional<os::User> serverUser()
{
    if (!os::isRoot()) {
        return std::nullopt;
    }
    auto user = os::findUser("nobody");
    if (!user) {
        throw std::runtime_error("PostgreSQL does not run as root, and there is no user `nobody` to run it as");
    }
    return user;
}

/// A server that gets SIGKILL leaves its System V segment behind, and the kernel has only so many. Once it is marked as
/// removed, it goes with the last process that uses it.
void disownSharedMemory(const std::filesystem::path& dataFolder, pid_t server, const std::optional<os::User>& user)
{
    constexpr int linesBeforeSegment = 6;
    std::ifstream file(dataFolder / "postmaster.pid");
    std::string skipped;
    for (int line = 0; line < linesBeforeSegment; ++line) {
        std::getline(file, skipped);
    }
    int segment = 0;
    shmid_ds status{};
    if (!(file >> skipped >> segment)) {
        return;
    }
    // The server wrote the file, so its word is checked, or acted on with no more than its own powers. A container's
    // root has none over other users' segments.
    const bool isRemoved = ::shmctl(segment, IPC_STAT, &status) == 0 && status.shm_cpid == server &&
                           ::shmctl(segment, IPC_RMID, nullptr) == 0;
    if (const std::filesystem::path remover = "/usr/bin/ipcrm"; !isRemoved && user && exists(remover)) {
        os::run({.program = remover, .arguments = {"-m", std::to_string(segment)}, .directory = "/", .user = user});
    }
}

} // namespace

ScratchServer::ScratchServer(Options options)
    : m_options(std::move(options))
    , m_user(serverUser())
    , m_folder("countersign-pg", m_options.parent.empty() ? std::filesystem::temp_directory_path() : m_options.parent)
    , m_password(os::randomHex(16))
    , m_port(os::freeLoopbackPort())
{
    if (m_options.programs.empty()) {
        m_options.programs = programFolder();
    }
    createCluster();
    if (!os::isLoopbackPortFree(m_port)) {
        m_port = os::freeLoopbackPort();
    }
    start();
}

std::string ScratchServer::superuserUrl(const std::string& database) const
{
    return url(m_options.superuser, m_password, database);
}

std::string ScratchServer::url(const std::string& user, const std::string& password, const std::string& database) const
{
    return toUrl({{"host", host()},
                  {"port", std::to_string(m_port)},
                  {"user", user},
                  {"password", password},
                  {"dbname", database}});
}

std::string ScratchServer::host() const
{
    return m_options.reach == Reach::Loopback ? "127.0.0.1" : dataFolder().string();
}

std::string ScratchServer::log() const
{
    return os::readFile(logFile());
}

void ScratchServer::stop()
{
    m_process.reset();
}

void ScratchServer::start()
{
    auto settings = m_options.settings;
    settings.insert({{"listen_addresses", m_options.reach == Reach::Loopback ? host() : ""},
                     {"port", std::to_string(m_port)},
                     {"unix_socket_directories", '"' + dataFolder().string() + '"'},
                     {"fsync", "off"},
                     {"full_page_writes", "off"},
                     {"shared_buffers", "32MB"},
                     // In the data folder, so that they go with it.
                     {"dynamic_shared_memory_type", "mmap"}});

    os::Command server = command("postgres");
    server.logFile = logFile();
    server.stopSignal = shutdownSignal;
    for (const auto& [name, value] : settings) {
        server.arguments.insert(server.arguments.end(), {"-c", std::string(name).append("=").append(value)});
    }
    m_process.emplace(server);
    awaitAnswer();
    disownSharedMemory(dataFolder(), m_process->id(), m_user);
}

os::Command ScratchServer::command(const std::string& program) const
{
    return {.program = m_options.programs / program,
            .arguments = {"-D", dataFolder()},
            .environment = {{"PATH", "/usr/bin:/bin"}},
            .inheritsEnvironment = false,
            .directory = "/",
            .user = m_user,
            .hasOwnSession = true};
}

void ScratchServer::createCluster() const
{
    using std::filesystem::perms;
    std::filesystem::create_directory(dataFolder());
    std::filesystem::permissions(dataFolder(), perms::owner_all);
    if (m_user) {
        // The server gets only its data folder, so it cannot swap the log for a link that root would follow.
        std::filesystem::permissions(folder(), perms::owner_all | perms::group_exec | perms::others_exec);
        if (::chown(dataFolder().c_str(), m_user->id, m_user->group) != 0) {
            os::throwSystemError("cannot give " + dataFolder().string() + " to " + m_user->name);
        }
    }

    os::Command initdb = command("initdb");
    initdb.input = m_password + '\n';
    initdb.arguments.insert(initdb.arguments.end(),
                            {"--username=" + m_options.superuser, "--pwfile=/dev/stdin", "--no-sync",
                             "--auth=scram-sha-256", "--encoding=UTF8", "--no-locale"});
    if (const auto result = os::runUntilStopped(initdb, startTime, m_options.stop); result.status != 0) {
        throw std::runtime_error("initdb failed: " + (result.isTimedOut ? "it took too long" : result.errors));
    }
}

void ScratchServer::awaitAnswer()
{
    const auto deadline = std::chrono::steady_clock::now() + startTime;
    while (!m_process->waitFor(20ms)) {
        try {
            const Connection connection(superuserUrl());
            return;
        } catch (const ConnectionError&) {
            if (std::chrono::steady_clock::now() > deadline || m_options.stop.stop_requested()) {
                throw;
            }
        }
    }
    throw std::runtime_error("PostgreSQL did not start:\n" + log());
}

} // namespace countersign::postgres
