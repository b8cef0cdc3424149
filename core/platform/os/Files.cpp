#include "os/Files.h"

#include "os/FileDescriptor.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace countersign::os {
namespace {

void require(bool isDone)
{
    if (!isDone) {
        throwSystemError({});
    }
}

/// A file's next content, beside it under another name until it is complete.
class Draft {
public:
    explicit Draft(const std::filesystem::path& file)
        : m_file(std::filesystem::absolute(file))
        , m_path(m_file.parent_path() / ".draft-XXXXXX")
        , m_descriptor(::mkostemp(m_path.data(), O_CLOEXEC))
    {
        require(static_cast<bool>(m_descriptor));
    }
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() { ::unlink(m_path.c_str()); }

    void adoptOwner() const
    {
        struct stat status = {};
        if (::stat(m_file.c_str(), &status) == 0) {
            require(::fchown(m_descriptor.get(), status.st_uid, status.st_gid) == 0 || errno == EPERM);
        }
    }

    void fill(std::string_view content, std::filesystem::perms mode) const
    {
        require(::fchmod(m_descriptor.get(), static_cast<mode_t>(mode)) == 0);
        m_descriptor.writeAll(content);
        require(::fsync(m_descriptor.get()) == 0);
    }

    /// rename replaces what is there, and link refuses to.
    void publish(int (*move)(const char*, const char*)) const
    {
        require(move(m_path.c_str(), m_file.c_str()) == 0);
        const FileDescriptor folder(::open(m_file.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
        require(folder && ::fsync(folder.get()) == 0);
    }

private:
    std::filesystem::path m_file;
    std::string m_path;
    FileDescriptor m_descriptor;
};

} // namespace

std::string readFile(const std::filesystem::path& file)
try {
    const FileDescriptor descriptor(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    require(static_cast<bool>(descriptor));
    return descriptor.readToEnd();
} catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot read " + file.string());
}

std::string readTextFile(const std::filesystem::path& file)
{
    return std::string(withoutByteOrderMark(readFile(file)));
}

std::string_view withoutByteOrderMark(std::string_view text)
{
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

void writeFile(const std::filesystem::path& file, std::string_view content, std::filesystem::perms mode)
try {
    const Draft draft(std::filesystem::weakly_canonical(file));
    draft.adoptOwner();
    draft.fill(content, mode);
    draft.publish(::rename);
} catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot write " + file.string());
}

void createFile(const std::filesystem::path& file, std::string_view content, std::filesystem::perms mode)
try {
    const Draft draft(file);
    draft.fill(content, mode);
    draft.publish(::link);
} catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot create " + file.string());
}

} // namespace countersign::os
