#pragma once

#include "model/Decision.h"

#include <stdexcept>
#include <string_view>

namespace countersign::model {

/// A document is not what it should be. The message names the member at fault.
class FormatError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A document comes from a newer version of Countersign.
class NewerFormatError : public FormatError {
public:
    using FormatError::FormatError;
};

/// The bytes that are hashed and signed. Text that is not UTF-8 survives the round trip.
std::string encode(const Request& request);
std::string encode(const Decision& decision);

/// Throws FormatError.
Request decodeRequest(std::string_view document);

/// Throws FormatError, also for an unknown member: it might be a condition that the approver relies on.
Decision decodeDecision(std::string_view document);

} // namespace countersign::model
