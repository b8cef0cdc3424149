#pragma once

#include <string>
#include <string_view>

namespace countersign::setup {

/// One word for a POSIX shell, whatever it holds.
std::string shellQuoted(std::string_view word);

/// The same for showing: control characters are made visible.
std::string shellWord(std::string_view word);

/// How the user runs another of Countersign's programs: by its bare name if that finds the one beside this program.
std::string invocationOf(const std::string& name);

} // namespace countersign::setup
