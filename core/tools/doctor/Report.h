#pragma once

#include "report/Terminal.h"

#include <set>
#include <string>
#include <vector>

namespace countersign::doctor {

/// Mildest first.
enum class Status { Clean, Unknown, Found };

/// None of its text comes from inside a file or a variable, so none can be a secret.
struct Finding {
    Status status = Status::Found;
    /// A path, or words such as `the variable PGPASSWORD`.
    std::string where;
    std::string message;
    std::string mend;
    /// Empty where it concerns no single target.
    std::string target;
    /// From 1.
    std::set<std::size_t> lines;
};

using Findings = std::vector<Finding>;

/// The outcome of one kind of check.
struct Section {
    Findings findings;
    /// What was looked at, and what was accepted as it is.
    std::vector<std::string> notes;

    [[nodiscard]] Status status() const;
};

struct Report {
    /// Where the facts about the gate came from.
    std::string source;
    Section credentials;
    Section separation;
    Section keys;
    Section role;
    Section twin;

    [[nodiscard]] Status status() const;
};

std::string renderText(const Report& report, report::TerminalStyle style = {});
std::string renderJson(const Report& report);

} // namespace countersign::doctor
