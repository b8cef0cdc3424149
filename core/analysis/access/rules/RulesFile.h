#pragma once

#include "access/rules/Rules.h"

#include <filesystem>
#include <variant>

namespace countersign::access {

struct Mistake {
    /// 0 where the file could not be read at all.
    std::size_t line = 0;
    std::string cause;
};

/// A byte-order mark and CRLF make no difference.
std::variant<Rules, Mistake> parseRules(std::string_view text);

/// A target's rules file at one moment. Default-constructed, it stands for a target that has none.
struct RulesFile {
    /// The file's name without its folder, since agents read findings too.
    std::string name;
    std::string text;
    std::string sha256;
    /// Empty where there is a mistake.
    Rules rules;
    std::optional<Mistake> mistake;

    [[nodiscard]] bool exists() const { return !name.empty(); }
    /// Such as `access.toml, line 12: CAUSE`.
    [[nodiscard]] std::string describe(const Mistake& found) const;
};

/// Throws nothing: a file that cannot be read has a mistake.
RulesFile readRulesFile(const std::filesystem::path& path);

/// `text` with the tables, functions and personas of `addition`, which take the place of unconfirmed ones. Comments,
/// layout and line ends are kept. It is a mistake to state anew what `text` already confirms.
std::variant<std::string, Mistake> withRulesAdded(std::string_view text, std::string_view addition);

} // namespace countersign::access
