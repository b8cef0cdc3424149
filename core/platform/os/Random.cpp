#include "os/Random.h"

#include "os/FileDescriptor.h"

#include <fmt/core.h>

#include <unistd.h>

namespace countersign::os {

std::string randomHex(std::size_t bytes)
{
    std::string digits;
    for (std::size_t index = 0; index < bytes; ++index) {
        unsigned char byte = 0;
        if (::getentropy(&byte, 1) != 0) {
            throwSystemError("cannot get random bytes");
        }
        digits += fmt::format("{:02x}", byte);
    }
    return digits;
}

} // namespace countersign::os
