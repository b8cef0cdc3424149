#include "twin/Home.h"

#include "os/User.h"

#include <algorithm>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

namespace countersign::twin {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view homePrefix = "countersign-twin";
constexpr std::string_view socketBelowParent = "/countersign-twin-XXXXXX/countersign-pg-XXXXXX/data/.s.PGSQL.65535";

os::FileDescriptor openFolder(const fs::path& folder)
{
    return os::FileDescriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

bool canHoldServer(const fs::path& parent)
{
    std::error_code error;
    auto folder = fs::canonical(parent, error);
    if (error || fs::absolute(parent).native().size() + socketBelowParent.size() >= sizeof(sockaddr_un::sun_path) ||
        ::access(folder.c_str(), W_OK) != 0) {
        return false;
    }
    // Root's server runs as another user.
    for (; os::isRoot() && folder.has_relative_path(); folder = folder.parent_path()) {
        if ((fs::status(folder).permissions() & fs::perms::others_exec) == fs::perms::none) {
            return false;
        }
    }
    return true;
}

void removeLeftovers(const fs::path& parent)
{
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(parent, ignored)) {
        if (!entry.path().filename().native().starts_with(std::string(homePrefix) + '-')) {
            continue;
        }
        const auto folder = openFolder(entry.path());
        struct stat status = {};
        // An empty one may be so new that its maker has yet to lock it.
        if (folder && ::fstat(folder.get(), &status) == 0 && status.st_uid == ::geteuid() &&
            !fs::is_empty(entry.path(), ignored) && ::flock(folder.get(), LOCK_EX | LOCK_NB) == 0) {
            fs::remove_all(entry.path(), ignored);
        }
    }
}

/// The best first.
std::vector<fs::path> possibleParents(const fs::path& stateDir)
{
    std::error_code ignored;
    return {stateDir, fs::temp_directory_path(ignored), "/tmp"};
}

fs::path prepareParent(const fs::path& stateDir)
{
    for (const auto& parent : possibleParents(stateDir)) {
        if (canHoldServer(parent)) {
            removeLeftovers(parent);
            return parent;
        }
    }
    throw std::runtime_error("there is no folder that its server can use. Set TMPDIR to one with a short path");
}

} // namespace

Home::Home(const fs::path& stateDir)
    : m_folder(homePrefix, prepareParent(stateDir))
    , m_lock(openFolder(path()))
{
    if (::flock(m_lock.get(), LOCK_EX) != 0) {
        os::throwSystemError("cannot lock " + path().string());
    }
    if (os::isRoot()) {
        fs::permissions(path(), fs::perms::group_exec | fs::perms::others_exec, fs::perm_options::add);
    }
}

void Home::sweep(const fs::path& stateDir)
{
    std::ranges::for_each(possibleParents(stateDir), removeLeftovers);
}

} // namespace countersign::twin
