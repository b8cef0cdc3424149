#pragma once

#include <stdexcept>

namespace countersign::operate {

/// A command could not do its job. The message is for the operator.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace countersign::operate
