#pragma once

#include "model/Access.h"
#include "report/Tone.h"

#include <array>

/// The persona × relation × operation matrix, laid out for console and terminal. All text has been through `visible`.
namespace countersign::report {

inline constexpr std::array matrixOperations{model::Operation::Select, model::Operation::Insert,
                                             model::Operation::Update, model::Operation::Delete,
                                             model::Operation::Execute};

struct MatrixEntry {
    /// `all`, `own rows → all`, or `own rows (changed)`. Empty where the operation does not apply.
    std::string text;
    bool hasChanged = false;
    bool isFaulty = false;
    Tone tone = Tone::Plain;
};

/// What one persona can do to one relation.
struct MatrixLine {
    std::string relation;
    std::string persona;
    /// In the order of `matrixOperations`.
    std::array<MatrixEntry, matrixOperations.size()> entries;

    /// Whether anything in it has changed or breaks a rule.
    bool standsOut() const;
};

/// A relation's lines stay together. Relations with faults come first, then those with changes.
std::vector<MatrixLine> matrixLines(const model::Access& access);

/// How many of `matrixOperations` need a column: `execute` has one only where there is a function.
std::size_t operationCount(const std::vector<MatrixLine>& lines);

/// `12 relations, 3 changes, 1 against the rules`
std::string matrixSummary(const std::vector<model::MatrixCell>& matrix);

} // namespace countersign::report
