#pragma once

#include "access/rows/Literals.h"
#include "access/rows/Seed.h"
#include "access/rows/Table.h"

/// Texts that a type is likely to accept. For an array they are elements.
namespace countersign::access::rows {

struct SampleRequest {
    const Type& type;
    /// The column's name, which makes texts readable.
    std::string label;
    Seed seed = 0;
    std::size_t count = 0;
    /// Those of the column's constraints.
    const Literals& hints;
    /// Whether ordinary values may be refused, so that other shapes are worth trying.
    bool isConstrained = false;
};

/// Distinct values with no meaning, the most natural first. Ranges do not overlap.
Names ordinaryValues(const SampleRequest& request);

/// Where conditions tend to turn: each label and truth value, zero and both signs, the past, today and the future.
Names landmarksOf(const Type& type);

/// The literal if the type may take it, and then the values on either side of it.
Names valuesAround(const Type& type, const std::string& literal);

/// As a JSON string.
std::string jsonString(std::string_view text);

} // namespace countersign::access::rows
