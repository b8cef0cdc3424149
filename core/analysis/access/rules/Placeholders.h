#pragma once

#include "access/rules/Rules.h"

/// `:me` and `:me.COLUMN`.
namespace countersign::access {

inline constexpr std::string_view claimsSetting = "request.jwt.claims";

struct PersonValue {
    /// In PostgreSQL's text form, or NULL.
    std::optional<std::string> text;
    /// As a cast spells it.
    std::string type;
};

/// One of a persona's people: a row of its identity table, by column. Empty for a persona with no identity.
using Person = std::map<std::string, PersonValue>;

/// The condition without its comments, and with a typed literal for each placeholder outside its strings.
/// Throws std::out_of_range, naming the column, where the person lacks it.
std::string conditionFor(std::string_view condition, const Persona& persona, const Person& person);

/// Plain SQL for a parser: NULL takes each placeholder's place.
std::string conditionForAnyone(std::string_view condition);

bool mentionsPerson(std::string_view condition);

struct TextPart {
    std::string text;
    bool isPlaceholder = false;
};

/// A claim or a setting, split at its placeholders.
std::vector<TextPart> partsOfText(std::string_view text);

/// The settings of this person's session, with the claims as `request.jwt.claims`. Throws like conditionFor.
std::map<std::string, std::string> settingsFor(const Persona& persona, const Person& person);

} // namespace countersign::access
