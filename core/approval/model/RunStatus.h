#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace countersign::model {

/// What the gate's functions `run_…` say of a migration tool's run; see docs/migrations.md.
struct RunStatus {
    enum class Stage { Rehearsing, Waiting, Approved, Succeeded, Failed };

    Stage stage = Stage::Rehearsing;
    /// The names of the two databases that the tool is led to.
    std::string rehearsalDatabase;
    std::string runDatabase;
    /// Empty until there is something to ask.
    std::string request;
    /// How many of the tool's statements the request holds, and how many it leaves out. Reads are not counted.
    std::size_t included = 0;
    std::size_t leftOut = 0;
    /// How often the tool has sent the target what the request does not cover.
    std::size_t strays = 0;
    /// Why it failed.
    std::string detail;

    [[nodiscard]] bool isOver() const { return stage >= Stage::Succeeded; }
};

std::string encode(const RunStatus& status);
/// Throws FormatError.
RunStatus decodeRunStatus(std::string_view text);

} // namespace countersign::model
