#include "faults/rig/Target.h"

#include "faults/rig/Patience.h"
#include "faults/rig/Sockets.h"
#include "os/Files.h"

#include <fmt/core.h>

#include <sstream>

namespace countersign::faults {
namespace {

constexpr auto workloadSchema = R"(
    create role migrator login password 'migrator';
    alter database postgres owner to migrator;
    set role migrator;
    create table effects (mark text not null);
    create table counters (id int primary key, turns int not null default 0);
    insert into counters select generate_series(1, {});
    create table widened (id int);
    create table indexed (id int))";

} // namespace

Target::Target()
    : m_server({.reach = postgres::ScratchServer::Reach::Loopback,
                .settings = {{"log_statement", "mod"}, {"log_line_prefix", "%m %p "}, {"autovacuum", "off"}}})
{
    connectAsSuperuser().executeScript(fmt::format(workloadSchema, counters));
    m_server.stop();
    m_reservedPort = reservePort(port());
    m_server.start();
}

std::string Target::urlThrough(std::uint16_t port)
{
    return fmt::format("postgresql://migrator:migrator@127.0.0.1:{}/postgres?sslmode=disable", port);
}

postgres::Connection Target::connectAsSuperuser() const
{
    return postgres::Connection(m_server.superuserUrl());
}

pid_t Target::processId() const
{
    return Postmaster(m_server.dataFolder()).processId;
}

void Target::shutDown()
{
    ::kill(processId(), SIGINT);
    await("the target to shut down",
          [this] { return !std::filesystem::exists(m_server.dataFolder() / "postmaster.pid"); });
    m_server.stop();
}

Postmaster::Postmaster(const std::filesystem::path& dataFolder)
{
    constexpr int linesBeforeSharedMemory = 6;
    std::istringstream file(os::readFile(dataFolder / "postmaster.pid"));
    file >> processId;
    std::string skipped;
    for (int line = 0; line < linesBeforeSharedMemory; ++line) {
        std::getline(file, skipped);
    }
    if (!(file >> skipped >> sharedMemory) || processId <= 1) {
        throw std::runtime_error("cannot read postmaster.pid in " + dataFolder.string());
    }
}

} // namespace countersign::faults
