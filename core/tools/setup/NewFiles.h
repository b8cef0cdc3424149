#pragma once

#include "os/Files.h"

#include <optional>
#include <vector>

#include <sys/types.h>

namespace countersign::setup {

struct Ownership {
    uid_t user = 0;
    gid_t group = 0;
    std::filesystem::perms mode = os::privateFile;
};

/// Throws std::system_error.
Ownership ownershipOf(const std::filesystem::path& file);

/// Makes the files of a gate's configuration, and removes them again unless told to keep them.
class NewFiles {
public:
    /// With an ownership, every file gets that. Otherwise each is the caller's, with the mode that is asked for.
    explicit NewFiles(std::optional<Ownership> ownership = std::nullopt);
    NewFiles(const NewFiles&) = delete;
    NewFiles& operator=(const NewFiles&) = delete;
    ~NewFiles();

    void ensurePrivateFolder(const std::filesystem::path& folder);

    /// Replaces nothing, and follows no link that lies in the file's place.
    void create(const std::filesystem::path& file, std::string_view content, std::filesystem::perms mode);

    void keep() { m_paths.clear(); }

private:
    std::optional<Ownership> m_ownership;
    std::vector<std::filesystem::path> m_paths;
};

/// True also for a link that leads nowhere.
bool isTaken(const std::filesystem::path& file);

} // namespace countersign::setup
