#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Every failure here is a std::system_error that names the file and the cause.
namespace countersign::os {

inline constexpr auto privateFile = std::filesystem::perms(0600);
inline constexpr auto publicFile = std::filesystem::perms(0644);

/// The exact bytes.
std::string readFile(const std::filesystem::path& file);

/// For files that people edit: without the byte order mark that some editors put first.
std::string readTextFile(const std::filesystem::path& file);
std::string_view withoutByteOrderMark(std::string_view text);

/// Readers see the old content or the new, never a part, and the new is on disk when this returns.
/// A file that is replaced keeps its owner where the caller may arrange that, and a symbolic link stays a link.
void writeFile(const std::filesystem::path& file, std::string_view content, std::filesystem::perms mode = privateFile);

/// As writeFile, but fails with std::errc::file_exists rather than replace anything.
void createFile(const std::filesystem::path& file, std::string_view content, std::filesystem::perms mode = privateFile);

} // namespace countersign::os
