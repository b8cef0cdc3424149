#pragma once

#include "doctor/Surroundings.h"

#include <string_view>

/// Finds names with values in text of any common format. No parser for one format would do: a credential counts in a
/// comment, in a broken file and inside another value too.
namespace countersign::doctor {

/// What divides a text into groups of settings that belong together.
enum class Grouping { None, BracesAndHeadings };

struct Setting {
    /// In upper case, with `_` for `-` and `.`. The flags of psql have the names of their long forms.
    std::string name;
    std::string value;
    /// From 1.
    std::size_t line = 0;
    std::size_t group = 0;
    bool isComment = false;
    /// Its line runs one of PostgreSQL's clients.
    bool isOfClient = false;
};

/// A word with `://` in it, from the start of its scheme.
struct UrlMention {
    std::string url;
    std::size_t line = 0;
    std::size_t group = 0;
};

struct Contents {
    std::vector<Setting> settings;
    std::vector<UrlMention> urls;
    /// The text has more than could be kept.
    bool isCutShort = false;
};

/// References such as `${NAME}` are replaced from the text itself, and else from `environment`.
Contents readContents(std::string_view text, Grouping grouping, const Environment& environment);

/// False for an empty value, a reference that nothing resolved, and a template's `[YOUR-PASSWORD]`.
bool isRealSecret(std::string_view value);

/// Without their line breaks, of any system.
std::vector<std::string_view> splitLines(std::string_view text);

/// For ASCII.
std::string inUpperCase(std::string_view text);

bool mentions(std::string_view text, std::string_view part);

} // namespace countersign::doctor
