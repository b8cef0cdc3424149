#pragma once

#include "impact/cost/Line.h"
#include "model/Request.h"
#include "twin/Twin.h"

namespace countersign::impact {

/// A clone with the role, the search path and the settings of the client's session.
twin::CloneRequest cloneRequestFor(const model::Request& request, const classify::Context& context);

/// Why no clone can stand for the client's session, as a sentence, if so.
std::optional<std::string> findObstacle(const std::vector<Line>& lines, const model::Request& request,
                                        const classify::Context& context);

/// Brings a fresh clone to where the client's transaction stands, and leaves it in a transaction that holds no lock.
/// Gives a sentence if it cannot. Throws QueryError or ConnectionError.
std::optional<std::string> prepare(twin::Clone& clone, const std::vector<Line>& lines, const model::Request& request);

/// Whether the client's transaction has run something that may have done otherwise without rows.
bool hasRunCode(const model::Request& request);

void beginOn(postgres::Backend& backend);

/// Applies a statement within the clone's transaction, which an error leaves usable.
twin::Outcome attempt(twin::Clone& clone, std::string_view sql, const std::vector<twin::Parameter>& parameters = {});

} // namespace countersign::impact
