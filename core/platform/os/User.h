#pragma once

#include <optional>
#include <string>

#include <sys/types.h>

namespace countersign::os {

/// An account of the operating system.
struct User {
    std::string name;
    uid_t id = 0;
    gid_t group = 0;
};

std::optional<User> findUser(const std::string& name);

bool isRoot();

} // namespace countersign::os
