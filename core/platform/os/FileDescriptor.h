#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace countersign::os {

/// Throws std::system_error for the current errno, with the message "ACTION: cause".
[[noreturn]] void throwSystemError(const std::string& action);

/// Owns a file descriptor, or none.
class FileDescriptor {
public:
    FileDescriptor() = default;
    explicit FileDescriptor(int descriptor)
        : m_descriptor(descriptor)
    {
    }
    FileDescriptor(FileDescriptor&& other) noexcept
        : m_descriptor(other.release())
    {
    }
    FileDescriptor& operator=(FileDescriptor&& other) noexcept;
    ~FileDescriptor() { close(); }

    explicit operator bool() const { return m_descriptor >= 0; }
    [[nodiscard]] int get() const { return m_descriptor; }
    [[nodiscard]] int release() { return std::exchange(m_descriptor, -1); }
    void close() noexcept;

    /// Both block until done, and throw std::system_error.
    [[nodiscard]] std::string readToEnd() const;
    void writeAll(std::string_view bytes) const;

private:
    int m_descriptor = -1;
};

} // namespace countersign::os
