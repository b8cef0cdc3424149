#pragma once

#include <string>
#include <string_view>

/// Both throw Error if no passphrase comes.
namespace countersign::operate {

/// From the terminal without echo or, if standard input is no terminal, its next line.
std::string readPassphrase(std::string_view prompt);

/// The same for a passphrase that must be strong enough, and that a terminal asks for twice.
std::string readNewPassphrase();

} // namespace countersign::operate
