#pragma once

#include "twin/Platform.h"
#include "twin/Twin.h"

namespace countersign::twin {

/// All that a template is built from.
struct Blueprint {
    struct Role {
        std::string name;
        /// As CREATE ROLE takes them, without what is withheld.
        std::string attributes;
    };
    struct Membership {
        std::string role;
        std::string member;
        /// GRANT's WITH clause.
        std::string options;
    };
    struct Extension {
        std::string owner;
        std::set<std::string> members;
    };
    struct Grant {
        std::string privilege;
        /// Quoted.
        std::string grantee;
    };

    std::string fingerprint;
    int majorVersion = 0;
    std::filesystem::path programs;
    /// The role that the gate logs in as.
    std::string login;
    std::string databaseOwner;
    std::vector<Grant> databaseGrants;
    /// Options of CREATE DATABASE, the most faithful first.
    std::vector<std::string> locales;
    bool hasPublicSchema = true;
    std::vector<Role> roles;
    std::vector<Membership> memberships;
    WithheldPowers withheld;
    std::map<std::string, Extension> extensions;
    std::map<postgres::Oid, std::string> typeNames;
    std::vector<Missing> leftOut;
    Platform platform;
    /// pg_dump's script.
    std::string dump;
};

/// Only reads the target. No value if its fingerprint is still `known`. Throws std::runtime_error, also at a stop.
std::optional<Blueprint> readBlueprint(const Options& options, const std::string& known, const std::stop_token& stop);

} // namespace countersign::twin
