#pragma once

#include "os/FileDescriptor.h"
#include "os/Files.h"

namespace countersign::os {

/// A file's next content, beside it under another name until it is complete. Every failure is a std::system_error.
class Draft {
public:
    Draft(const std::filesystem::path& file, std::filesystem::perms mode);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    /// Removes the drafts of a process that was killed, from a folder in which no other is writing. It never fails.
    static void sweep(const std::filesystem::path& folder);

    void append(std::string_view content) const { m_descriptor.writeAll(content); }

    /// Takes the file's place, and its owner where the caller may arrange that.
    void replace() const;
    /// Fails if the file exists.
    void create() const;

private:
    void publish(int (*move)(const char*, const char*)) const;

    std::filesystem::path m_file;
    std::filesystem::perms m_mode;
    std::string m_path;
    FileDescriptor m_descriptor;
};

} // namespace countersign::os
