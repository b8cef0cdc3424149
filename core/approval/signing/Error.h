#pragma once

#include <stdexcept>

namespace countersign::signing {

/// A key, a file of keys or a signing program is unusable. The message names the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace countersign::signing
