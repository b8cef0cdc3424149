#pragma once

#include "model/Request.h"

/// Reviewed requests, as a gate would make them.
namespace countersign::test {

/// A parameterised DELETE that cascades over two foreign keys.
model::Request cascadingDelete();

/// An UPDATE inside an open transaction, with an estimated count.
model::Request updateInTransaction();

/// A change of policy that violates the access rules.
model::Request leakingPolicy();

/// A new table that has no rule and is open to all, with a drafted rule and one that the agent proposes.
model::Request tableWithoutRule();

/// A DROP TABLE that takes a view and a foreign key along.
model::Request cascadingDrop();

/// An ALTER TABLE that rewrites a large, busy table.
model::Request longRewrite();

/// A request of which nothing is known but its SQL.
model::Request unreviewable(const std::string& sql);

} // namespace countersign::test
