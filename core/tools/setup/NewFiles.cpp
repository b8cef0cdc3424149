#include "setup/NewFiles.h"

#include "os/FileDescriptor.h"

#include <sys/stat.h>
#include <unistd.h>

namespace countersign::setup {

Ownership ownershipOf(const std::filesystem::path& file)
{
    struct stat status = {};
    if (::stat(file.c_str(), &status) != 0) {
        os::throwSystemError("cannot look at " + file.string());
    }
    return {.user = status.st_uid, .group = status.st_gid, .mode = std::filesystem::perms(status.st_mode & ALLPERMS)};
}

NewFiles::NewFiles(std::optional<Ownership> ownership)
    : m_ownership(ownership)
{
}

NewFiles::~NewFiles()
{
    std::error_code ignored;
    for (; !m_paths.empty(); m_paths.pop_back()) {
        std::filesystem::remove(m_paths.back(), ignored);
    }
}

void NewFiles::ensurePrivateFolder(const std::filesystem::path& folder)
{
    if (std::filesystem::create_directories(folder)) {
        m_paths.push_back(folder);
        std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
    }
}

void NewFiles::create(const std::filesystem::path& file, std::string_view content, std::filesystem::perms mode)
{
    os::createFile(file, content, m_ownership ? m_ownership->mode : mode);
    m_paths.push_back(file);
    if (m_ownership && ::lchown(file.c_str(), m_ownership->user, m_ownership->group) != 0) {
        os::throwSystemError("cannot give " + file.string() + " its owner");
    }
}

bool isTaken(const std::filesystem::path& file)
{
    return std::filesystem::exists(std::filesystem::symlink_status(file));
}

} // namespace countersign::setup
