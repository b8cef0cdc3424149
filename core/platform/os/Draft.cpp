#include "os/Draft.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace countersign::os {
namespace {

constexpr std::string_view draftPrefix = ".draft-";

void require(bool isDone)
{
    if (!isDone) {
        throwSystemError({});
    }
}

} // namespace

Draft::Draft(const std::filesystem::path& file, std::filesystem::perms mode)
    : m_file(std::filesystem::absolute(file))
    , m_mode(mode)
    , m_path(m_file.parent_path() / (std::string(draftPrefix) + "XXXXXX"))
    , m_descriptor(::mkostemp(m_path.data(), O_CLOEXEC))
{
    require(static_cast<bool>(m_descriptor));
}

Draft::~Draft()
{
    ::unlink(m_path.c_str());
}

void Draft::sweep(const std::filesystem::path& folder)
{
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        if (entry.path().filename().native().starts_with(draftPrefix)) {
            ::unlink(entry.path().c_str());
        }
    }
}

void Draft::replace() const
{
    struct stat status = {};
    if (::stat(m_file.c_str(), &status) == 0) {
        require(::fchown(m_descriptor.get(), status.st_uid, status.st_gid) == 0 || errno == EPERM);
    }
    publish(::rename);
}

void Draft::create() const
{
    publish(::link);
}

void Draft::publish(int (*move)(const char*, const char*)) const
{
    require(::fchmod(m_descriptor.get(), static_cast<mode_t>(m_mode)) == 0);
    require(::fsync(m_descriptor.get()) == 0);
    require(move(m_path.c_str(), m_file.c_str()) == 0);
    const FileDescriptor folder(::open(m_file.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    require(folder && ::fsync(folder.get()) == 0);
}

} // namespace countersign::os
