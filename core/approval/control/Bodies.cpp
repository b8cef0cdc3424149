#include "control/Bodies.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::control {
namespace {

// Each in the order of its enumeration.
constexpr auto failureCauses = std::to_array<std::string_view>({"bad_call", "not_found", "internal"});
constexpr auto exportFormats = std::to_array<std::string_view>({"jsonl", "csv"});
constexpr auto gateFileKinds = std::to_array<std::string_view>(
    {"configuration", "secret", "state", "approvers", "rules", "certificate", "program"});

void checkRange(const char* key, std::size_t value, std::size_t least, std::size_t most)
{
    if (value < least || value > most) {
        throw FormatError(fmt::format("{}: not between {} and {}", key, least, most));
    }
}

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

void checkRanges(const ListHistory& call)
{
    checkRange("limit", call.limit, 1, maxPageSize);
}

void checkRanges(const SearchHistory& call)
{
    checkRange("limit", call.limit, 1, maxPageSize);
}

void checkRanges(const GetTimeline& call)
{
    checkRange("periods", call.periods, 2, maxPeriods);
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
    json["targets"] = gate.targets;
    json["describes_installation"] = gate.describesInstallation;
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
    readOptionalMember(json, "targets", gate.targets);
    readOptionalMember(json, "describes_installation", gate.describesInstallation);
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

void writeBody(Json& json, const signing::Refusal& refusal)
{
    json["cause"] = std::string(signing::nameOf(refusal.cause));
    json["message"] = refusal.message;
}

void readBody(const Json& json, signing::Refusal& refusal)
{
    std::string name;
    readMember(json, "cause", name);
    const auto cause = signing::refusalCauseNamed(name);
    if (!cause) {
        throw FormatError("cause: not one of the known names");
    }
    refusal.cause = *cause;
    readMember(json, "message", refusal.message);
}

void writeBody(Json& json, const Attest& call)
{
    json["challenge"] = call.challenge;
    json["remembered"] = call.remembered ? Json(call.remembered->toString()) : Json();
}

void readBody(const Json& json, Attest& call)
{
    readMember(json, "challenge", call.challenge);
    std::optional<std::string> mark;
    readOptionalMember(json, "remembered", mark);
    call.remembered = signing::Mark::parse(mark.value_or(""));
    if (mark && !call.remembered) {
        throw FormatError("remembered: not SEQUENCE:HASH");
    }
}

void writeBody(Json& json, const Attestation& attestation)
{
    const auto& latest = attestation.latest;
    json["latest"] = latest ? Json{{"statement", latest->statement}, {"signature", latest->signature}} : Json();
    json["holds_remembered"] = attestation.holdsRemembered;
    json["is_verified"] = attestation.isVerified;
    json["fault"] = attestation.fault;
    json["signature"] = attestation.signature;
}

void readBody(const Json& json, Attestation& attestation)
{
    Json latest;
    readMember(json, "latest", latest);
    if (!latest.is_null()) {
        readMember(latest, "statement", attestation.latest.emplace().statement);
        readMember(latest, "signature", attestation.latest->signature);
    }
    readMember(json, "holds_remembered", attestation.holdsRemembered);
    readMember(json, "is_verified", attestation.isVerified);
    readMember(json, "fault", attestation.fault);
    readMember(json, "signature", attestation.signature);
}

void writeBody(Json& json, const model::ExportQuery& query)
{
    json["format"] = std::string(exportFormats.at(static_cast<std::size_t>(query.format)));
    json["after"] = query.after;
}

void readBody(const Json& json, model::ExportQuery& query)
{
    query.format = static_cast<model::ExportFormat>(readChoice(json, "format", exportFormats));
    readOptionalMember(json, "after", query.after);
    if (query.after < 0) {
        throw FormatError("after: less than 0");
    }
}

void writeBody(Json& json, const model::GateFile& file)
{
    json["kind"] = std::string(gateFileKinds.at(static_cast<std::size_t>(file.kind)));
    json["path"] = file.path;
}

void readBody(const Json& json, model::GateFile& file)
{
    file.kind = static_cast<model::GateFile::Kind>(readChoice(json, "kind", gateFileKinds));
    readMember(json, "path", file.path);
}

} // namespace countersign::control
