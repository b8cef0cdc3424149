#pragma once

#include <string>

namespace countersign::review {

/// Why an execution must be rolled back, in words for the client and the ledger.
struct Breach {
    std::string message;
};

} // namespace countersign::review
