#include "os/TemporaryDirectory.h"

#include "os/FileDescriptor.h"

#include <cstdlib>

namespace countersign::os {

TemporaryDirectory::TemporaryDirectory(std::string_view prefix, const std::filesystem::path& parent)
{
    std::string pattern = (std::filesystem::absolute(parent) / prefix).string() + "-XXXXXX";
    if (::mkdtemp(pattern.data()) == nullptr) {
        throwSystemError("cannot make a folder in " + parent.string());
    }
    m_path = pattern;
}

TemporaryDirectory::~TemporaryDirectory()
{
    std::error_code ignored;
    std::filesystem::remove_all(m_path, ignored);
}

} // namespace countersign::os
