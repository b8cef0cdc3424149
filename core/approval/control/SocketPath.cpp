#include "control/SocketPath.h"

#include <cstdlib>

namespace countersign::control {

std::filesystem::path socketPath(const std::filesystem::path& option)
{
    if (!option.empty()) {
        return option;
    }
    const char* variable = std::getenv("COUNTERSIGN_SOCKET");
    return variable != nullptr && *variable != '\0' ? std::string_view(variable) : installedSocket;
}

} // namespace countersign::control
