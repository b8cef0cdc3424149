#pragma once

#include "postgres/Savepoint.h"
#include "schema/Picture.h"

namespace countersign::schema {

/// Reads the catalogs under fixed settings, which last as long as it does.
class Reader {
public:
    explicit Reader(postgres::Backend& backend);

    /// Does not wait for a relation that another session has locked, unless it has one of these names. The
    /// definitions that depend on such a relation are then incomplete, and so differ from any that is read later.
    Picture picture(const std::set<std::string>& awaitedNames);

    /// Locks no table.
    Versions versionsSince(const Picture& before);

    Objects describe(const std::set<Address>& addresses);

    /// The relations among the addresses that have another file than in the picture, under the names they had then.
    std::set<std::string> renewedAmong(const std::set<Address>& addresses, const Picture& before);

    /// Those of the changed addresses that the backend's open transaction has changed.
    std::set<Address> ownAmong(const std::set<Address>& changed, const Picture& before, const Versions& now);

private:
    std::map<postgres::Oid, Storage> storage();
    Objects describe(const std::set<Address>& addresses, const postgres::Value& awaitedNames);

    postgres::Backend& m_backend;
    postgres::Savepoint m_scope;
    std::string m_horizon;
};

std::set<Address> changedAddresses(const Versions& before, const Versions& after);

} // namespace countersign::schema
