#include "control/Bodies.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::control {
namespace {

/// In the order of the enumeration.
constexpr auto failureCauses = std::to_array<std::string_view>({"bad_call", "not_found", "internal"});

signing::PublicKey readPublicKey(const Json& json)
{
    std::string line;
    readMember(json, "public_key", line);
    try {
        return signing::PublicKey::parse(line);
    } catch (const signing::Error& error) {
        throw FormatError(fmt::format("public_key: {}", error.what()));
    }
}

} // namespace

std::size_t readChoice(const Json& json, const char* key, std::span<const std::string_view> choices)
{
    std::string name;
    readMember(json, key, name);
    const auto found = std::ranges::find(choices, name);
    if (found == choices.end()) {
        throw FormatError(fmt::format("{}: not one of the known names", key));
    }
    return static_cast<std::size_t>(found - choices.begin());
}

void readPageSize(const Json& json, std::size_t& limit)
{
    readOptionalMember(json, "limit", limit);
    if (limit == 0 || limit > maxPageSize) {
        throw FormatError(fmt::format("limit: not between 1 and {}", maxPageSize));
    }
}

void writeBody(Json& json, const GateInfo& gate)
{
    json["version"] = gate.version;
    json["public_key"] = gate.key.toOpenSsh();
    json["fingerprint"] = gate.key.fingerprint();
    json["approvers"] = Json::array();
    for (const signing::Approver& approver : gate.approvers) {
        json["approvers"].push_back({{"name", approver.name},
                                     {"public_key", approver.key.toOpenSsh()},
                                     {"valid_after", approver.validAfter},
                                     {"valid_before", approver.validBefore}});
    }
    json["approvers_file"] = gate.approversFile;
    json["ledger_file"] = gate.ledgerFile;
    json["targets"] = Json::array();
    for (const TargetInfo& target : gate.targets) {
        json["targets"].push_back(
            {{"name", target.name}, {"environment", target.environment}, {"has_rules", target.hasRules}});
    }
}

void readBody(const Json& json, GateInfo& gate)
{
    readMember(json, "version", gate.version);
    gate.key = readPublicKey(json);
    std::vector<Json> entries;
    readMember(json, "approvers", entries);
    for (const Json& entry : entries) {
        signing::Approver& approver = gate.approvers.emplace_back();
        readMember(entry, "name", approver.name);
        approver.key = readPublicKey(entry);
        readMember(entry, "valid_after", approver.validAfter);
        readMember(entry, "valid_before", approver.validBefore);
    }
    readMember(json, "approvers_file", gate.approversFile);
    readMember(json, "ledger_file", gate.ledgerFile);
    std::vector<Json> targets;
    readOptionalMember(json, "targets", targets);
    for (const Json& entry : targets) {
        TargetInfo& target = gate.targets.emplace_back();
        readMember(entry, "name", target.name);
        readMember(entry, "environment", target.environment);
        readMember(entry, "has_rules", target.hasRules);
    }
}

void writeBody(Json& json, const Failure& failure)
{
    json["cause"] = std::string(failureCauses.at(static_cast<std::size_t>(failure.cause)));
    json["message"] = failure.message;
}

void readBody(const Json& json, Failure& failure)
{
    failure.cause = static_cast<Failure::Cause>(readChoice(json, "cause", failureCauses));
    readMember(json, "message", failure.message);
}

} // namespace countersign::control
