#include "faults/check/Leftovers.h"

#include "faults/rig/Patience.h"
#include "model/Names.h"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

namespace countersign::faults {
namespace {

namespace fs = std::filesystem;

/// Unlike shmctl, the kernel's list needs no power over the segment's owner.
bool segmentExists(int id, pid_t creator)
{
    std::ifstream segments("/proc/sysvipc/shm");
    for (std::string line; std::getline(segments, line);) {
        std::istringstream fields(line);
        std::string skipped;
        int listedId = 0;
        pid_t listedCreator = 0;
        if (fields >> skipped >> listedId >> skipped >> skipped >> listedCreator && listedId == id &&
            listedCreator == creator) {
            return true;
        }
    }
    return false;
}

void addFromTarget(const Rig& rig, std::string_view query, Leftovers& found)
{
    for (const auto& row : rig.target.connectAsSuperuser().query(query).rows) {
        found.push_back(row.at(0).value_or("NULL"));
    }
}

/// This process adopts orphans, so any child but the target is one. Those that have ended are reaped.
void addOrphans(const Rig& rig, Leftovers& found)
{
    for (const auto& entry : fs::directory_iterator("/proc")) {
        // The file reads "ID (NAME) STATE PARENT …".
        std::ifstream file(entry.path() / "stat");
        pid_t id = 0;
        std::string rest;
        if (!(file >> id) || !std::getline(file, rest)) {
            continue;
        }
        const auto nameEnd = rest.rfind(')') + 1;
        const bool isChild = std::stoi(rest.substr(nameEnd + 2)) == ::getpid();
        if (isChild && id != rig.target.processId() && ::waitpid(id, nullptr, WNOHANG) == 0) {
            found.push_back(fmt::format("Process {}{} is still running.", id, rest.substr(0, nameEnd)));
        }
    }
}

void addFiles(const fs::path& folder, Leftovers& found)
{
    for (const auto& entry : fs::directory_iterator(folder)) {
        const auto name = entry.path().filename().string();
        const bool holdsTwin = name.starts_with("countersign-twin") && !fs::is_empty(entry.path());
        if (holdsTwin || name.starts_with(".draft-") || name == "control.sock") {
            found.push_back(entry.path().string() + " is still there.");
        } else if (entry.is_directory()) {
            addFiles(entry.path(), found);
        }
    }
}

} // namespace

Leftovers leftByAgents(const Rig& rig)
{
    Leftovers found;
    for (const auto& summary : rig.gate.site().connect().history({.limit = control::maxPageSize}).requests) {
        if (summary.state == model::RequestState::Running || summary.isAwaited) {
            found.push_back(
                fmt::format("Request {} is {} for a client that has gone.", summary.id, model::nameOf(summary.state)));
        }
    }
    addFromTarget(rig, R"(
        select format('Backend %s holds a %s on %s.', pid, mode, relation::regclass)
        from pg_locks join pg_class on oid = relation where relnamespace = 'public'::regnamespace)",
                  found);
    return found;
}

Leftovers leftRunning(const Rig& rig)
{
    Leftovers found;
    addOrphans(rig, found);
    addFromTarget(rig, R"(
        select format('Backend %s is %s after: %s', pid, state, query) from pg_stat_activity where usename = 'migrator')",
                  found);
    const os::FileDescriptor lock(::open((rig.gate.site().ledger() += ".lock").c_str(), O_RDONLY | O_CLOEXEC));
    if (::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
        found.emplace_back("The ledger is still locked.");
    }
    return found;
}

Leftovers leftLying(const Rig& rig)
{
    Leftovers found;
    addFiles(rig.scratch.path(), found);
    addFiles(rig.gate.site().folder(), found);
    for (const auto& twin : rig.twins) {
        if (segmentExists(twin.sharedMemory, twin.processId)) {
            found.push_back(fmt::format("A twin's shared memory, segment {}, is still there.", twin.sharedMemory));
        }
    }
    return found;
}

Leftovers lasting(Leftovers (*look)(const Rig&), const Rig& rig)
{
    Leftovers found;
    comesTrue([&] { return (found = look(rig)).empty(); });
    return found;
}

} // namespace countersign::faults
