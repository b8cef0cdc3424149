#include "postgres/Programs.h"

#include "os/Process.h"

#include <map>

namespace countersign::postgres {
namespace {

bool holdsServer(const std::filesystem::path& folder)
{
    std::error_code ignored;
    return std::filesystem::exists(folder / "initdb", ignored) && std::filesystem::exists(folder / "postgres", ignored);
}

std::map<int, std::filesystem::path> debianFolders()
{
    std::map<int, std::filesystem::path> folders;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/usr/lib/postgresql", ignored)) {
        if (holdsServer(entry.path() / "bin")) {
            folders.emplace(std::atoi(entry.path().filename().c_str()), entry.path() / "bin");
        }
    }
    return folders;
}

} // namespace

std::filesystem::path programFolder(std::optional<int> majorVersion)
{
    if (const char* const told = std::getenv("COUNTERSIGN_POSTGRES_BIN"); told != nullptr && *told != '\0') {
        if (!holdsServer(told)) {
            throw std::runtime_error(std::string("COUNTERSIGN_POSTGRES_BIN is ") + told +
                                     ", which does not hold initdb and postgres");
        }
        return std::filesystem::absolute(told);
    }
    if (const auto folders = debianFolders(); !folders.empty()) {
        return majorVersion && folders.contains(*majorVersion) ? folders.at(*majorVersion) : folders.rbegin()->second;
    }
    if (const auto initdb = os::findProgram("initdb")) {
        return std::filesystem::canonical(*initdb).parent_path();
    }
    throw std::runtime_error("PostgreSQL's server programs were not found. Install the package postgresql, or set "
                             "COUNTERSIGN_POSTGRES_BIN to the folder that holds initdb");
}

std::optional<int> majorVersionIn(const std::filesystem::path& folder)
{
    if (!holdsServer(folder)) {
        return std::nullopt;
    }
    // "postgres (PostgreSQL) 15.4"
    const auto answer = os::run({.program = folder / "postgres", .arguments = {"--version"}}).output;
    const auto digit = answer.find_first_of("0123456789");
    return digit == std::string::npos ? std::nullopt : std::optional(std::stoi(answer.substr(digit)));
}

} // namespace countersign::postgres
