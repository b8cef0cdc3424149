#pragma once

#include "catalog/Snapshot.h"

#include <span>

namespace countersign::classify {

/// What the text shows of an argument's type.
struct Argument {
    /// 0 unless it is certain.
    catalog::Oid type = 0;
    /// A literal, which takes whatever type is wanted.
    bool isUntyped = false;
    /// It may be or hold one.
    bool mayBeUntyped = false;
};

/// Whether a call with this many arguments could mean the function.
bool acceptsCount(const catalog::Function& function, std::size_t count);

/// Whether a row could be its first argument.
bool acceptsRow(const catalog::Function& function, const catalog::Snapshot& snapshot);

/// The signature that the server takes in preference to all others, if the arguments' types are certain.
std::optional<std::vector<catalog::Oid>> exactSignature(std::span<const Argument> arguments, bool isOperator);

/// The types that the statement must have values of for these parameters to fit.
std::vector<catalog::Oid> typesToSupply(std::span<const catalog::Oid> parameters, std::span<const Argument> arguments);

} // namespace countersign::classify
