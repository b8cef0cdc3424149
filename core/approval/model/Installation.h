#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

/// How a gate is set up, with no secret in it.
namespace countersign::model {

struct GateFile {
    /// `Secret` holds a password, a URL with one, or a private key.
    enum class Kind { Configuration, Secret, State, Approvers, Rules, Certificate, Program };

    Kind kind = Kind::Configuration;
    /// Absolute. It need not exist yet.
    std::string path;

    bool operator==(const GateFile&) const = default;
};

struct DatabaseServer {
    /// A name, an address, or the folder of a Unix socket.
    std::string host;
    std::uint16_t port = 5432;

    bool operator==(const DatabaseServer&) const = default;
};

struct TargetAddress {
    std::string name;
    /// All that its URL names.
    std::vector<DatabaseServer> servers;
    std::string database;
    std::string role;
    /// As in Target.
    std::string project;

    bool operator==(const TargetAddress&) const = default;
};

/// Who a running gate is, and what tells its machine from another that has the same paths.
struct GateProcess {
    std::uint32_t user = 0;
    /// The kernel's boot id. Empty where the gate may not read it.
    std::string boot;
    std::string stateFolder;
    std::uint64_t stateDevice = 0;
    std::uint64_t stateInode = 0;

    bool operator==(const GateProcess&) const = default;
};

struct Installation {
    /// Absent where this was read off a configuration, with no gate running.
    std::optional<GateProcess> process;
    std::vector<GateFile> files;
    /// False if the configuration on disk can no longer be read for the files that it names.
    bool hasAllFiles = true;
    std::vector<TargetAddress> targets;
    std::vector<std::string> agents;

    bool operator==(const Installation&) const = default;
};

/// What only a connection to a target can tell.
struct TargetHealth {
    /// Attributes such as `CREATEROLE` and roles such as `pg_read_server_files` that the gate's role has or can take
    /// on, each with the role that holds it.
    std::map<std::string, std::string> powers;
    /// Whether it has Supabase's own roles, hosted or not.
    bool isSupabase = false;
    /// Whether the server lets the gate's role in with no password or certificate. Absent if that cannot be told.
    std::optional<bool> admitsAnyone;
    /// Absent while the twin is still being built.
    std::optional<bool> hasTwin;
    /// Why there is no twin, and how to get one.
    std::string twinNote;

    bool operator==(const TargetHealth&) const = default;
};

} // namespace countersign::model
