#include "control/Separation.h"

#include "os/FileDescriptor.h"

#include <fmt/core.h>

#include <fstream>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace countersign::control {
namespace {

using FileStatus = struct stat;

/// The kernel follows no more than these on one path.
constexpr int mostLinks = 40;

std::string bootId()
{
    std::string id;
    std::ifstream("/proc/sys/kernel/random/boot_id") >> id;
    return id;
}

/// The socket's peer would not do: over SSH that is a process of this very user.
bool runsHere(const model::GateProcess& gate)
{
    const std::string boot = bootId();
    const bool knowsBoots = !boot.empty() && !gate.boot.empty();
    if (knowsBoots && boot != gate.boot) {
        return false;
    }
    FileStatus state{};
    if (::stat(gate.stateFolder.c_str(), &state) != 0) {
        return knowsBoots && errno == EACCES;
    }
    return state.st_dev == gate.stateDevice && state.st_ino == gate.stateInode;
}

bool mayAccess(const std::filesystem::path& path, int mode)
{
    return ::faccessat(AT_FDCWD, path.c_str(), mode, AT_EACCESS) == 0;
}

bool isOwn(const std::filesystem::path& path, int flags = 0)
{
    FileStatus status{};
    return ::fstatat(AT_FDCWD, path.c_str(), &status, flags) == 0 && status.st_uid == ::geteuid();
}

bool mayReplace(const std::filesystem::path& folder, const std::filesystem::path& entry)
{
    std::error_code error;
    const auto mode = std::filesystem::status(folder, error).permissions();
    const bool isSticky = (mode & std::filesystem::perms::sticky_bit) != std::filesystem::perms::none;
    const bool isMissing =
        std::filesystem::symlink_status(entry, error).type() == std::filesystem::file_type::not_found;
    return isOwn(folder) ||
           (mayAccess(folder, W_OK | X_OK) && (!isSticky || isMissing || isOwn(entry, AT_SYMLINK_NOFOLLOW)));
}

/// The innermost folder in which a part of the path, or of where its links lead, can be replaced.
std::optional<std::filesystem::path> weakFolderOn(std::filesystem::path path, int& linksLeft)
{
    for (; path.has_relative_path(); path = path.parent_path()) {
        if (path.has_filename() && path.filename() != "." && path.filename() != ".." &&
            mayReplace(path.parent_path(), path)) {
            return path.parent_path();
        }
        std::error_code error;
        const auto destination = std::filesystem::read_symlink(path, error);
        if (!error && linksLeft-- > 0) {
            if (auto folder = weakFolderOn(path.parent_path() / destination, linksLeft)) {
                return folder;
            }
        }
    }
    return std::nullopt;
}

std::optional<Exposure> exposureOf(const model::GateFile& file)
{
    using Kind = model::GateFile::Kind;
    const bool isPrivate = file.kind == Kind::Configuration || file.kind == Kind::Secret || file.kind == Kind::State;
    if (isOwn(file.path)) {
        return Exposure{file, Exposure::Way::Own};
    }
    if (mayAccess(file.path, W_OK)) {
        return Exposure{file, Exposure::Way::Write};
    }
    // The names in the state folder are known, so entering it is as good as listing it.
    if (isPrivate && (mayAccess(file.path, R_OK) || (file.kind == Kind::State && mayAccess(file.path, X_OK)))) {
        return Exposure{file, Exposure::Way::Read};
    }
    int linksLeft = mostLinks;
    if (const auto folder = weakFolderOn(file.path, linksLeft)) {
        return Exposure{file, Exposure::Way::Replace, *folder};
    }
    return std::nullopt;
}

} // namespace

model::GateProcess describeThisProcess(const std::filesystem::path& stateFolder)
{
    FileStatus state{};
    if (::stat(stateFolder.c_str(), &state) != 0) {
        os::throwSystemError("cannot look at " + stateFolder.string());
    }
    return {::geteuid(), bootId(), stateFolder, state.st_dev, state.st_ino};
}

Separation examineSeparation(const model::Installation& installation)
{
    const auto& gate = installation.process;
    if (gate && !runsHere(*gate)) {
        return {.isElsewhere = true};
    }
    Separation separation{.isRoot = ::geteuid() == 0, .isGatesUser = gate && gate->user == ::geteuid()};
    for (const model::GateFile& file : installation.files) {
        if (auto exposure = exposureOf(file)) {
            separation.exposures.push_back(std::move(*exposure));
        }
    }
    return separation;
}

std::string describe(const Exposure& exposure)
{
    switch (exposure.way) {
    case Exposure::Way::Own:
        return fmt::format("read and change {}, which you own", exposure.file.path);
    case Exposure::Way::Write:
        return "change " + exposure.file.path;
    case Exposure::Way::Read:
        return "read " + exposure.file.path;
    case Exposure::Way::Replace:
        break;
    }
    return fmt::format("replace {}, since you can write to {}", exposure.file.path, exposure.folder.string());
}

} // namespace countersign::control
