#pragma once

#include "postgres/Backend.h"

#include <compare>
#include <map>
#include <set>

namespace countersign::schema {

/// Where an object is in the catalogs. It survives a rename.
struct Address {
    postgres::Oid catalog = 0;
    postgres::Oid object = 0;
    /// A column's number, or the second half of a key.
    postgres::Oid part = 0;

    auto operator<=>(const Address&) const = default;
};

constexpr postgres::Oid relationCatalog = 1259;

/// An object itself, or one of its facets: its owner, its comment, what it grants to one role.
struct Object {
    Address address;
    /// Empty for the object itself.
    std::string facet;
    std::string kind;
    std::string name;
    std::string definition;
    /// What follows a relation's columns.
    std::string ending;
    /// What a facet says, whatever its object is called.
    std::optional<std::string> gist;
    /// The relation that it is, or belongs to; or 0.
    postgres::Oid relation = 0;
    std::string schema;
    /// The unquoted names by which a statement would reach it: its own, and its relation's.
    std::vector<std::string> handles;
    /// The extension that brought it; or 0.
    postgres::Oid extension = 0;
};

/// One version of a catalog row.
struct RowVersion {
    /// The transaction that wrote it; empty where the catalog hides that.
    std::string writer;
    std::string place;

    auto operator<=>(const RowVersion&) const = default;
};

using Versions = std::map<Address, std::set<RowVersion>>;
using Objects = std::map<Address, std::vector<Object>>;

struct Storage {
    std::string relation;
    postgres::Oid file = 0;
};

struct Picture {
    /// The oldest transaction that was still running.
    std::string horizon;
    Versions versions;
    Objects objects;
    std::map<postgres::Oid, Storage> storage;
};

} // namespace countersign::schema
