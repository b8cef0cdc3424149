#pragma once

#include "access/rules/Rules.h"

/// Lines of the rules file, each with its line end.
namespace countersign::access::draft {

std::string personaSection(const Persona& persona);

/// `section` is `tables` or `functions`.
std::string headerLine(std::string_view section, const Name& name);
std::string grantLine(const std::string& persona, model::Operation operation, const Grant& grant);
std::string callersLine(const std::vector<std::string>& personas);
std::string commentLine(std::string_view text);

} // namespace countersign::access::draft
