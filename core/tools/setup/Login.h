#pragma once

#include <string>

namespace countersign::setup {

/// The URL without what a paste or a file brings along. Throws, quoting none of it, if the gate could not use it.
std::string usableUrl(std::string_view given);

/// Logs in as the gate would, and returns lines that say where, as whom and how safely. Throws Error.
std::string tryLogin(const std::string& url);

} // namespace countersign::setup
