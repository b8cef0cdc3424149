#pragma once

#include "os/FileDescriptor.h"
#include "os/TemporaryDirectory.h"

namespace countersign::twin {

/// The folder of one twin's server: in the state folder if the server's user can reach that and a socket's path fits,
/// else in the system's temporary folder. Making one removes those that a killed process left beside it.
class Home {
public:
    explicit Home(const std::filesystem::path& stateDir);

    /// Removes them too, wherever they may be.
    static void sweep(const std::filesystem::path& stateDir);

    [[nodiscard]] const std::filesystem::path& path() const { return m_folder.path(); }

private:
    os::TemporaryDirectory m_folder;
    /// Tells other processes that the folder is in use.
    os::FileDescriptor m_lock;
};

} // namespace countersign::twin
