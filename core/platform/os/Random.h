#pragma once

#include <string>

namespace countersign::os {

/// That many bytes from the kernel's generator, as twice as many hexadecimal digits. Fit for a password.
std::string randomHex(std::size_t bytes);

} // namespace countersign::os
