#pragma once

#include <string_view>

namespace countersign::fuzz {

/// Gives any bytes to one family of parsers, and returns whether one of them accepted all of it. Throws if a property
/// does not hold, or if a parser throws anything but its documented exception.
using Target = bool (*)(std::string_view input);

bool checkWire(std::string_view input);
bool checkScram(std::string_view input);
bool checkControl(std::string_view input);
bool checkSshsig(std::string_view input);
bool checkSigners(std::string_view input);

/// By the name of its folder in tests/fuzz/inputs. Throws std::invalid_argument.
Target targetNamed(std::string_view name);

} // namespace countersign::fuzz
