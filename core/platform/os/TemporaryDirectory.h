#pragma once

#include <filesystem>
#include <string_view>

namespace countersign::os {

/// A new folder of mode 0700, removed with all that it holds at the end of this object's life.
class TemporaryDirectory {
public:
    explicit TemporaryDirectory(std::string_view prefix = "countersign",
                                const std::filesystem::path& parent = std::filesystem::temp_directory_path());
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
    ~TemporaryDirectory();

    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }

private:
    std::filesystem::path m_path;
};

} // namespace countersign::os
