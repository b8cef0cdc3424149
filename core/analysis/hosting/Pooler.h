#pragma once

#include "postgres/Connection.h"

namespace countersign::hosting {

inline constexpr std::string_view transactionPoolerFault =
    "leads to a transaction pooler, which moves a connection from one backend to another. The gate's read-only wall "
    "and its checks need one backend throughout, so use a session pooler or a direct connection";

enum class Route { Direct, SessionPooler };

/// Tells by trial what `connection`, which was opened with `url`, leads through. Behind a pooler it opens a second
/// connection for a moment. Throws postgres::ConnectionError for a pooler that shares backends between clients.
Route examineRoute(postgres::Connection& connection, std::string_view url);

} // namespace countersign::hosting
