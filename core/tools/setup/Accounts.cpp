#include "setup/Accounts.h"

#include <algorithm>
#include <vector>

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

namespace countersign::setup {

std::string ownLoginName()
{
    const passwd* const entry = ::getpwuid(::geteuid());
    return entry != nullptr ? entry->pw_name : "";
}

std::optional<std::string> sudoCaller()
{
    const char* const name = std::getenv("SUDO_USER");
    const auto caller = os::isRoot() && name != nullptr ? os::findUser(name) : std::nullopt;
    return caller && caller->id != 0 ? std::optional(caller->name) : std::nullopt;
}

std::optional<gid_t> findGroup(const std::string& name)
{
    const group* const entry = ::getgrnam(name.c_str());
    return entry != nullptr ? std::optional(entry->gr_gid) : std::nullopt;
}

bool isMemberOf(const os::User& user, gid_t group)
{
    int count = 0;
    ::getgrouplist(user.name.c_str(), user.group, nullptr, &count);
    std::vector<gid_t> groups(static_cast<std::size_t>(count));
    return ::getgrouplist(user.name.c_str(), user.group, groups.data(), &count) >= 0 &&
           std::ranges::count(groups, group) > 0;
}

bool isInSession(gid_t group)
{
    return ::getegid() == group || ::group_member(group) != 0;
}

} // namespace countersign::setup
