#pragma once

#include "Commands.h"
#include "setup/NewTarget.h"

namespace countersign::cli {

/// What `init` and `target add` are told about a database.
class TargetArguments {
public:
    /// All but the name.
    void addTo(CLI::App& command);

    std::string& name() { return m_options.name; }

    /// Reads the URL from standard input if it was not given. A terminal is asked about an unknown authority.
    [[nodiscard]] setup::TargetOptions read(setup::Preparer prepare) const;

private:
    setup::TargetOptions m_options;
    std::string m_mode = "strict";
};

} // namespace countersign::cli
