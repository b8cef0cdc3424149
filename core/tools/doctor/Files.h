#pragma once

#include "doctor/Report.h"

#include <filesystem>

/// Reads and finds files that may be anything at all, without hanging and without passing over one in silence.
namespace countersign::doctor {

inline constexpr std::size_t mostBytesRead = 16UL << 20U;

struct FileText {
    /// With no byte order mark or zero byte.
    std::string text;
    /// Why `text` may not be all that the file holds. Empty if it is, and for a file that is not there.
    std::string doubt;
    bool exists = false;
};

FileText readWarily(const std::filesystem::path& file);

struct SearchBounds {
    std::size_t depth = 12;
    std::size_t entries = 200'000;
};

struct FolderSearch {
    /// Those that were searched, and those above them.
    std::vector<std::filesystem::path> folders;
    /// Such as `.env.local`, in any of `folders`.
    std::vector<std::filesystem::path> environmentFiles;
    /// Those of a private key's size, in the folders that were searched.
    std::vector<std::filesystem::path> smallFiles;
    /// What was left out.
    Findings doubts;
};

/// The nearest first. It follows links, enters each folder once, and leaves out those of dependencies and version
/// control.
FolderSearch searchFolders(const std::vector<std::filesystem::path>& roots, SearchBounds bounds = {});

} // namespace countersign::doctor
