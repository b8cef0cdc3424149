#pragma once

#include "model/Request.h"

namespace countersign::report {

/// One thing that a request does, worded twice.
struct Deed {
    /// `Drops a policy (public.documents)`
    std::string sentence;
    /// `Drop a policy`
    std::string label;
};

/// What a statement does, going by its first keywords, its class and its objects.
Deed deedOf(const model::Statement& statement);

/// Whether the statement is of a kind whose work the review's row counts describe.
bool isRowStatement(const model::Statement& statement);

/// `public.a`, `public.a and public.b`, or `public.a and 2 others`
std::string nameList(const std::vector<std::string>& names);

} // namespace countersign::report
