#include "os/User.h"

#include <array>

#include <pwd.h>
#include <unistd.h>

namespace countersign::os {

std::optional<User> findUser(const std::string& name)
{
    passwd entry = {};
    passwd* found = nullptr;
    std::array<char, 16384> buffer{};
    if (::getpwnam_r(name.c_str(), &entry, buffer.data(), buffer.size(), &found) != 0 || found == nullptr) {
        return std::nullopt;
    }
    return User{.name = name, .id = entry.pw_uid, .group = entry.pw_gid};
}

bool isRoot()
{
    return ::geteuid() == 0;
}

} // namespace countersign::os
