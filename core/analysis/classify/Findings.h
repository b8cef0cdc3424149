#pragma once

#include "classify/RowEffect.h"
#include "model/StatementClass.h"

#include <set>
#include <string>
#include <vector>

namespace countersign::classify {

struct Finding {
    model::StatementClass statementClass;
    std::string reason;

    bool operator==(const Finding&) const = default;
};

/// What has been found out about a statement, or about the code behind a name.
struct Findings {
    /// Only what is more than a read.
    std::vector<Finding> effects;
    /// A reason for each secret that it reads.
    std::vector<std::string> secrets;
    std::set<std::string> settings;
    std::set<RowEffect> rowEffects;
    bool hasOtherEffects = false;
    bool endsTransaction = false;
    bool isUnsafeToDescribe = false;
    bool hasUnknownNames = false;
    bool hasSideEffects = false;
    bool isVolatile = false;
    bool dependsOnSession = false;
    bool readsClock = false;

    /// Keeps only the first few reasons of each class.
    void add(model::StatementClass statementClass, std::string reason);
    void addSecret(std::string reason);
    [[nodiscard]] model::StatementClass strictest() const;
    [[nodiscard]] bool has(model::StatementClass statementClass) const;
    [[nodiscard]] bool movesSearchPath() const;
};

/// A name as it stands in a reason.
std::string shown(std::string_view name);

} // namespace countersign::classify
