#pragma once

#include "model/Evidence.h"

#include <string_view>

/// The words for locks, sizes and passes over tables. All results have been through `visible`.
namespace countersign::report {

/// What a table lock keeps other sessions from doing, least first.
enum class Blocking { Nothing, Unknown, Writes, ReadsAndWrites };

Blocking blockingOf(const model::Lock& lock);

/// By the strongest lock on the relation.
Blocking blockingOf(const model::Impact& impact, std::string_view relation);

/// `blocks reads and writes`
std::string_view blockingText(Blocking blocking);

/// `48 kB` or `1.2 GB`, in PostgreSQL's units of 1,024.
std::string sizeText(std::int64_t bytes);

/// `under a second` or `roughly 3 minutes`
std::string durationText(std::int64_t seconds);

/// `Rewrite`, `Scan` or `Index`
std::string_view verbOf(model::WorkKind kind);

/// `about 9,000 rows and 1.2 GB; about 1.2 GB of extra disk; roughly 3 minutes`
std::string estimatesText(const model::Work& work);

/// Whether other sessions would notice the wait. A table of unknown size may be large.
bool stallsOthers(const model::Work& work, const model::Impact& impact);

} // namespace countersign::report
