#pragma once

#include "classify/Classifier.h"
#include "model/Request.h"

/// Whether what was signed still stands when its turn comes.
namespace countersign::review {

/// The relations that the statements name, each with its OID, so that one cannot be swapped for another by renaming.
std::string identifyObjects(const std::vector<model::Statement>& statements, const classify::Context& context);

/// The first way in which a fresh review of the same statements differs from the signed one, as a clause. Row counts
/// play no part, since the row cap sees to those.
std::optional<std::string> firstDifference(const model::Request& approved, const model::Request& fresh);

} // namespace countersign::review
