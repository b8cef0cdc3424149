#pragma once

#include "sql/Parser.h"
#include "wire/Backend.h"

namespace countersign::session {

/// `SELECT countersign.NAME(…)`, which the gate answers itself with one JSON value. The target never sees it.
struct GateCall {
    /// A text, or the index of a parameter.
    using Argument = std::variant<std::string, std::size_t>;

    std::string name;
    std::string column;
    std::vector<Argument> arguments;

    /// Gives nothing for any other statement, and for a call whose arguments are neither texts nor parameters.
    static std::optional<GateCall> recognise(const sql::Statement& statement);

    [[nodiscard]] std::string parameterDescription() const;
    [[nodiscard]] std::string rowDescription(wire::Format format = wire::Format::Text) const;
    /// Appends a DataRow and its CommandComplete. The binary form of `json` is its text.
    static void addResult(std::string& messages, std::string_view json);
};

} // namespace countersign::session
