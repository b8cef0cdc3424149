#pragma once

#include "access/rules/Rules.h"
#include "postgres/Backend.h"

/// These only read the catalog, so they may run on a target. They throw QueryError or ConnectionError.
namespace countersign::access {

/// Who seems to use the database: the API roles of profile::SignIn, roles whose policies read a tenant setting, and
/// other roles that hold grants and are subject to row security.
std::vector<Persona> detectPersonas(postgres::Backend& backend);

/// A whole rules file. What was read off today's policies and grants is marked as unconfirmed.
std::string draftRules(postgres::Backend& backend);

/// The rule that one relation's policies and grants, or one function's grants, amount to, ready to be saved. It
/// includes those of `personas` that were detected, not stated.
std::string draftRule(postgres::Backend& backend, const Name& object, const std::vector<Persona>& personas);

} // namespace countersign::access
