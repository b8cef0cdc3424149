#pragma once

#include <stdexcept>

namespace countersign::ledger {

/// The ledger cannot be opened, read or written. The message names the cause.
class LedgerError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace countersign::ledger
