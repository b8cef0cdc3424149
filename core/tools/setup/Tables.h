#pragma once

#include <string>
#include <string_view>
#include <vector>

// Edits of gate.toml's text that keep its comments. They know only tables under a heading of their own, such as
// `agents.assistant`, so the caller checks the result with loadDraft.
namespace countersign::setup {

std::string tomlList(const std::vector<std::string>& texts);

/// Comments after the table's last key may be about what follows, so they stay.
std::string withoutTable(std::string_view text, const std::string& table);

/// With other values in the list that the table has under `key`.
std::string withList(std::string_view text, const std::string& table, std::string_view key,
                     const std::vector<std::string>& values);

} // namespace countersign::setup
