#pragma once

#include "os/User.h"

namespace countersign::setup {

/// Empty for an id that has no name.
std::string ownLoginName();

/// The person who ran this through sudo, if it runs as root for another.
std::optional<std::string> sudoCaller();

std::optional<gid_t> findGroup(const std::string& name);

/// By the system's records, which a session that began earlier does not follow.
bool isMemberOf(const os::User& user, gid_t group);

/// Whether this process has the group.
bool isInSession(gid_t group);

} // namespace countersign::setup
