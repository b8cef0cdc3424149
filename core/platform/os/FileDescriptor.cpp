#include "os/FileDescriptor.h"

#include <array>
#include <cerrno>
#include <system_error>

#include <unistd.h>

namespace countersign::os {

void throwSystemError(const std::string& action)
{
    throw std::system_error(errno, std::generic_category(), action);
}

FileDescriptor& FileDescriptor::operator=(FileDescriptor&& other) noexcept
{
    if (this != &other) {
        close();
        m_descriptor = other.release();
    }
    return *this;
}

void FileDescriptor::close() noexcept
{
    if (m_descriptor >= 0) {
        ::close(release());
    }
}

std::string FileDescriptor::readToEnd() const
{
    std::string bytes;
    std::array<char, 65536> buffer{};
    while (const ssize_t count = ::read(m_descriptor, buffer.data(), buffer.size())) {
        if (count > 0) {
            bytes.append(buffer.data(), static_cast<std::size_t>(count));
        } else if (errno != EINTR) {
            throwSystemError("cannot read");
        }
    }
    return bytes;
}

void FileDescriptor::writeAll(std::string_view bytes) const
{
    while (!bytes.empty()) {
        const ssize_t count = ::write(m_descriptor, bytes.data(), bytes.size());
        if (count >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(count));
        } else if (errno != EINTR) {
            throwSystemError("cannot write");
        }
    }
}

} // namespace countersign::os
