#pragma once

#include <stdexcept>

namespace countersign::setup {

/// A set-up command cannot do as asked. The message names the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace countersign::setup
