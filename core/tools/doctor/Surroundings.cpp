#include "doctor/Surroundings.h"

#include <pwd.h>
#include <unistd.h>

namespace countersign::doctor {

std::string Surroundings::variable(const std::string& name) const
{
    const auto found = environment.find(name);
    return found == environment.end() ? std::string() : found->second;
}

std::filesystem::path Surroundings::pathIn(const std::string& name, const std::filesystem::path& usual) const
{
    const std::string value = variable(name);
    return value.empty() ? usual : std::filesystem::path(value);
}

Surroundings ownSurroundings(const std::vector<std::filesystem::path>& folders)
{
    Surroundings own;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        if (const auto equals = text.find('='); equals != std::string_view::npos) {
            own.environment.emplace(text.substr(0, equals), text.substr(equals + 1));
        }
    }
    const passwd* account = ::getpwuid(::geteuid());
    own.home = own.pathIn("HOME", account != nullptr ? account->pw_dir : "");
    for (const auto& folder : folders.empty() ? std::vector{std::filesystem::current_path()} : folders) {
        own.folders.push_back(std::filesystem::canonical(folder));
    }
    return own;
}

} // namespace countersign::doctor
