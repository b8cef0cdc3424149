#pragma once

#include "report/Terminal.h"

namespace countersign::setup {

struct DemoOptions {
    /// Decisions are made in the console. If it cannot run, the demo goes on as if there were no display.
    bool hasDisplay = false;
    /// Without a console, someone is there to ask on standard input. Otherwise the demo decides itself.
    bool hasTerminal = false;
    report::TerminalStyle style;
};

/// Plays a careless agent against a throwaway database and gate, and tells the story on standard output.
/// Returns 0, or 128 + N after signal N. Throws if the gate does not do as it should. It always cleans up.
int runDemo(const DemoOptions& options);

} // namespace countersign::setup
