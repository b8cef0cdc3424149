#include "doctor/Files.h"

#include "os/FileDescriptor.h"
#include "os/Files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace countersign::doctor {
namespace {

using FileStatus = struct stat;

constexpr off_t smallestKey = 200;
constexpr off_t largestKey = 4096;

constexpr auto foreignFolders =
    std::to_array<std::string_view>({".git", ".hg", ".svn", "node_modules", "site-packages", "__pycache__", ".cache"});

std::string lastError()
{
    return std::generic_category().message(errno);
}

FileText unread(const std::string& cause)
{
    return {.doubt = "It could not be read: " + cause + ".", .exists = true};
}

/// What is sought is ASCII, so dropping the zeros is all that UTF-16 needs.
FileText textOf(std::string bytes)
{
    FileText file{.exists = true};
    if (bytes.size() > mostBytesRead) {
        file.doubt = fmt::format("Only its first {} MiB were read.", mostBytesRead >> 20U);
    }
    const bool isWide = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
    if (std::erase(bytes, '\0') > 0 && !isWide && file.doubt.empty()) {
        file.doubt = "It is not plain text, so only its readable parts were searched.";
    }
    file.text = os::withoutByteOrderMark(std::string_view(bytes).substr(isWide ? 2 : 0));
    return file;
}

bool isEnvironmentFile(std::string_view name)
{
    return name.starts_with(".env") || name.ends_with(".env") || name.starts_with(".dev.vars") || name == ".flaskenv";
}

bool isKernelFolder(const std::filesystem::path& folder)
{
    std::error_code error;
    const std::string real = std::filesystem::canonical(folder, error);
    return real == "/proc" || real == "/sys" || real == "/dev";
}

class FolderWalk {
public:
    explicit FolderWalk(SearchBounds bounds)
        : m_bounds(bounds)
    {
    }

    void descendFrom(const std::filesystem::path& root)
    {
        m_entries = 0;
        bool isCutOff = false;
        m_waiting = {{root, 0}};
        for (; !m_waiting.empty() && m_entries <= m_bounds.entries; m_waiting.pop_front()) {
            const auto& [folder, depth] = m_waiting.front();
            if (depth > m_bounds.depth) {
                isCutOff = true;
            } else if (isNew(folder)) {
                enter(folder, depth);
            }
        }
        if (m_entries > m_bounds.entries || isCutOff) {
            m_search.doubts.push_back(
                {Status::Unknown, root,
                 isCutOff ? fmt::format("The search went no deeper than {} folders.", m_bounds.depth)
                          : fmt::format("The search stopped after {} files and folders.", m_bounds.entries),
                 "Name the folders that agents work in: `countersign doctor FOLDER…`."});
        }
    }

    void ascendFrom(std::filesystem::path folder)
    {
        while (folder.has_relative_path()) {
            folder = folder.parent_path();
            if (!isNew(folder)) {
                continue;
            }
            std::set<std::filesystem::path> files{folder / ".env", folder / ".envrc"};
            std::error_code error;
            for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
                if (isEnvironmentFile(entry->path().filename().native())) {
                    files.insert(entry->path());
                }
            }
            m_search.environmentFiles.insert(m_search.environmentFiles.end(), files.begin(), files.end());
        }
    }

    FolderSearch take() { return std::move(m_search); }

private:
    bool isNew(const std::filesystem::path& folder)
    {
        FileStatus status{};
        if (::stat(folder.c_str(), &status) != 0 || !m_seen.emplace(status.st_dev, status.st_ino).second) {
            return false;
        }
        m_search.folders.push_back(folder);
        return true;
    }

    void enter(const std::filesystem::path& folder, std::size_t depth)
    {
        std::set<std::filesystem::path> entries;
        std::error_code error;
        for (std::filesystem::directory_iterator entry(folder, error), end;
             entry != end && ++m_entries <= m_bounds.entries; entry.increment(error)) {
            entries.insert(entry->path());
        }
        if (error) {
            m_search.doubts.push_back({Status::Unknown, folder, "It could not be listed: " + error.message() + ".",
                                       "Look through it yourself, or move it out of the agent's folders."});
        }
        for (const auto& path : entries) {
            consider(path, depth);
        }
    }

    void consider(const std::filesystem::path& path, std::size_t depth)
    {
        const std::string name = path.filename();
        FileStatus status{};
        const bool isThere = ::stat(path.c_str(), &status) == 0;
        if (isThere && S_ISDIR(status.st_mode)) {
            if (std::ranges::find(foreignFolders, name) == foreignFolders.end() && !isKernelFolder(path)) {
                m_waiting.emplace_back(path, depth + 1);
            }
            return;
        }
        if (isEnvironmentFile(name)) {
            m_search.environmentFiles.push_back(path);
        }
        if (isThere && S_ISREG(status.st_mode) && status.st_size >= smallestKey && status.st_size <= largestKey) {
            m_search.smallFiles.push_back(path);
        }
    }

    SearchBounds m_bounds;
    std::size_t m_entries = 0;
    std::deque<std::pair<std::filesystem::path, std::size_t>> m_waiting;
    std::set<std::pair<dev_t, ino_t>> m_seen;
    FolderSearch m_search;
};

} // namespace

FileText readWarily(const std::filesystem::path& file)
{
    FileStatus status{};
    if (::stat(file.c_str(), &status) != 0) {
        return errno == ENOENT || errno == ENOTDIR ? FileText() : unread(lastError());
    }
    // A virtual environment is often named .env, and a history linked to /dev/null.
    std::error_code ignored;
    if (S_ISDIR(status.st_mode) || std::filesystem::canonical(file, ignored) == "/dev/null") {
        return {};
    }
    // Opening a pipe would wake whatever feeds it.
    if (!S_ISREG(status.st_mode)) {
        return unread("it is a pipe, a socket or a device");
    }
    const os::FileDescriptor opened(::open(file.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    if (!opened) {
        return unread(lastError());
    }
    std::string bytes;
    std::array<char, 16384> buffer{};
    while (bytes.size() <= mostBytesRead) {
        const ssize_t size = ::read(opened.get(), buffer.data(), buffer.size());
        if (size < 0) {
            return unread(lastError());
        }
        if (size == 0) {
            break;
        }
        bytes.append(buffer.data(), static_cast<std::size_t>(size));
    }
    return textOf(std::move(bytes));
}

FolderSearch searchFolders(const std::vector<std::filesystem::path>& roots, SearchBounds bounds)
{
    FolderWalk walk(bounds);
    for (const auto& root : roots) {
        walk.descendFrom(root);
    }
    for (const auto& root : roots) {
        walk.ascendFrom(root);
    }
    return walk.take();
}

} // namespace countersign::doctor
