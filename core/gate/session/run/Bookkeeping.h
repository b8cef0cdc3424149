#pragma once

#include "classify/Classifier.h"
#include "session/Step.h"

namespace countersign::session {

/// Whether a value that is bound to the statement can end up nowhere but in a history table: it is an INSERT, UPDATE
/// or DELETE that names only such tables, hands no function an argument, and sets off no trigger, rule or cascade.
/// `homeSchema` is the target's own first on the search path.
bool onlyKeepsHistory(const Step& step, const classify::Context& context, std::string_view homeSchema);

} // namespace countersign::session
