#include "control/Messages.h"

#include "model/FreezeJson.h"
#include "model/GapJson.h"
#include "model/HistoryJson.h"

#include <fmt/core.h>

namespace countersign::control {
namespace {

using model::FormatError;
using model::Json;
using model::readMember;
using model::readOptionalMember;

// Each in the order of its variant or enumeration.
constexpr auto callTypes = std::to_array<std::string_view>(
    {"hello", "list_pending", "list_history", "get_request", "decide", "subscribe", "perform", "list_gaps",
     "get_digest", "check_target", "draft_rules", "list_freezes", "search_history", "get_timeline",
     "list_filter_choices", "get_entry", "attest", "export"});
constexpr auto replyTypes = std::to_array<std::string_view>(
    {"gate",      "requests", "record",         "accepted", "refused",     "changed",    "failure",
     "performed", "gaps",     "gaps_changed",   "digest",   "access",      "draft",      "freezes",
     "history",   "timeline", "filter_choices", "entry",    "attestation", "export_page"});
constexpr auto exportFormats = std::to_array<std::string_view>({"jsonl", "csv"});
constexpr auto failureCauses = std::to_array<std::string_view>({"bad_call", "not_found", "internal"});
static_assert(callTypes.size() == std::variant_size_v<CallBody> && replyTypes.size() == std::variant_size_v<ReplyBody>);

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

template <typename Body>
concept EmptyBody = std::is_empty_v<Body>;

void writeBody(Json&, const EmptyBody auto&) {}

void readBody(const Json&, EmptyBody auto&) {}

void writeBody(Json& json, const ListHistory& call)
{
    json["before"] = call.before;
    json["limit"] = call.limit;
}

void readBody(const Json& json, ListHistory& call)
{
    readOptionalMember(json, "before", call.before);
    readOptionalMember(json, "limit", call.limit);
    if (call.limit == 0 || call.limit > maxPageSize) {
        throw FormatError(fmt::format("limit: not between 1 and {}", maxPageSize));
    }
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

void writeBody(Json& json, const model::ExportPage& page)
{
    json["text"] = page.text;
    json["last"] = page.last;
    json["total"] = page.total;
    json["has_more"] = page.hasMore;
}

void readBody(const Json& json, model::ExportPage& page)
{
    readMember(json, "text", page.text);
    readMember(json, "last", page.last);
    readMember(json, "total", page.total);
    readMember(json, "has_more", page.hasMore);
}

void writeBody(Json& json, const GetRequest& call)
{
    json["id"] = call.id;
}

void readBody(const Json& json, GetRequest& call)
{
    readMember(json, "id", call.id);
}

void writeBody(Json& json, const Decide& call)
{
    json["id"] = call.id;
    json["receipt"] = call.receipt;
}

void readBody(const Json& json, Decide& call)
{
    readMember(json, "id", call.id);
    readMember(json, "receipt", call.receipt);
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

void writeBody(Json& json, const RequestList& list)
{
    json["requests"] = list.requests;
    json["has_more"] = list.hasMore;
}

void readBody(const Json& json, RequestList& list)
{
    readMember(json, "requests", list.requests);
    readMember(json, "has_more", list.hasMore);
}

void writeBody(Json& json, const model::RequestRecord& record)
{
    json["record"] = record;
}

void readBody(const Json& json, model::RequestRecord& record)
{
    readMember(json, "record", record);
}

void writeBody(Json& json, const Accepted& accepted)
{
    json["approver"] = accepted.approver;
    json["summary"] = accepted.summary;
}

void readBody(const Json& json, Accepted& accepted)
{
    readMember(json, "approver", accepted.approver);
    readMember(json, "summary", accepted.summary);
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

void writeBody(Json& json, const Changed& changed)
{
    json["summary"] = changed.summary;
}

void readBody(const Json& json, Changed& changed)
{
    readMember(json, "summary", changed.summary);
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

void writeBody(Json& json, const Perform& call)
{
    json["receipt"] = call.receipt;
}

void readBody(const Json& json, Perform& call)
{
    readMember(json, "receipt", call.receipt);
}

void writeBody(Json& json, const GetDigest& call)
{
    json["since"] = call.since;
}

void readBody(const Json& json, GetDigest& call)
{
    readOptionalMember(json, "since", call.since);
}

void writeBody(Json& json, const CheckTarget& call)
{
    json["target"] = call.target;
}

void readBody(const Json& json, CheckTarget& call)
{
    readMember(json, "target", call.target);
}

void writeBody(Json& json, const DraftRules& call)
{
    json["target"] = call.target;
}

void readBody(const Json& json, DraftRules& call)
{
    readMember(json, "target", call.target);
}

void writeBody(Json& json, const Performed& performed)
{
    json["approver"] = performed.approver;
    json["message"] = performed.message;
}

void readBody(const Json& json, Performed& performed)
{
    readMember(json, "approver", performed.approver);
    readMember(json, "message", performed.message);
}

void writeBody(Json& json, const GapList& list)
{
    json["gaps"] = list.gaps;
}

void readBody(const Json& json, GapList& list)
{
    readMember(json, "gaps", list.gaps);
}

void writeBody(Json& json, const GapsChanged& changed)
{
    json["open"] = changed.open;
}

void readBody(const Json& json, GapsChanged& changed)
{
    readMember(json, "open", changed.open);
}

void writeBody(Json& json, const RulesDraft& draft)
{
    json["text"] = draft.text;
}

void readBody(const Json& json, RulesDraft& draft)
{
    readMember(json, "text", draft.text);
}

void writeBody(Json& json, const FreezeList& list)
{
    json["freezes"] = list.freezes;
    json["agents"] = list.agents;
}

void readBody(const Json& json, FreezeList& list)
{
    readMember(json, "freezes", list.freezes);
    readMember(json, "agents", list.agents);
}

void writeBody(Json& json, const model::Digest& digest)
{
    json["digest"] = digest;
}

void readBody(const Json& json, model::Digest& digest)
{
    readMember(json, "digest", digest);
}

void writeBody(Json& json, const model::Access& access)
{
    json["access"] = access;
}

void readBody(const Json& json, model::Access& access)
{
    readMember(json, "access", access);
}

void writeBody(Json& json, const SearchHistory& call)
{
    json["filter"] = call.filter;
    json["before"] = call.before;
    json["limit"] = call.limit;
}

void readBody(const Json& json, SearchHistory& call)
{
    readOptionalMember(json, "filter", call.filter);
    readOptionalMember(json, "before", call.before);
    readOptionalMember(json, "limit", call.limit);
    if (call.limit == 0 || call.limit > maxPageSize) {
        throw FormatError(fmt::format("limit: not between 1 and {}", maxPageSize));
    }
}

void writeBody(Json& json, const GetTimeline& call)
{
    json["filter"] = call.filter;
    json["periods"] = call.periods;
}

void readBody(const Json& json, GetTimeline& call)
{
    readOptionalMember(json, "filter", call.filter);
    readOptionalMember(json, "periods", call.periods);
    if (call.periods < 2 || call.periods > maxPeriods) {
        throw FormatError(fmt::format("periods: not between 2 and {}", maxPeriods));
    }
}

void writeBody(Json& json, const GetEntry& call)
{
    json["sequence"] = call.sequence;
}

void readBody(const Json& json, GetEntry& call)
{
    readMember(json, "sequence", call.sequence);
}

void writeBody(Json& json, const model::HistoryLines& page)
{
    json["lines"] = page.lines;
    json["has_more"] = page.hasMore;
}

void readBody(const Json& json, model::HistoryLines& page)
{
    readMember(json, "lines", page.lines);
    readMember(json, "has_more", page.hasMore);
}

void writeBody(Json& json, const model::Timeline& timeline)
{
    json["timeline"] = timeline;
}

void readBody(const Json& json, model::Timeline& timeline)
{
    readMember(json, "timeline", timeline);
}

void writeBody(Json& json, const model::FilterChoices& choices)
{
    json["choices"] = choices;
}

void readBody(const Json& json, model::FilterChoices& choices)
{
    readMember(json, "choices", choices);
}

void writeBody(Json& json, const model::EntryDetail& entry)
{
    json["entry"] = entry;
}

void readBody(const Json& json, model::EntryDetail& entry)
{
    readMember(json, "entry", entry);
}

template <typename Variant, std::size_t... Indices>
Variant alternativeAt(std::size_t index, std::index_sequence<Indices...>)
{
    return std::array{Variant(std::in_place_index<Indices>)...}.at(index);
}

template <typename Message>
std::string encodeMessage(const Message& message, std::span<const std::string_view> types)
{
    Json json;
    json["protocol"] = protocolVersion;
    json["serial"] = message.serial;
    json["type"] = std::string(types[message.body.index()]);
    std::visit([&](const auto& body) { writeBody(json, body); }, message.body);
    return model::dumpJson(std::move(json)) + '\n';
}

template <typename Message>
Message decodeMessage(std::string_view frame, std::span<const std::string_view> types)
{
    const Json json = model::parseJson(frame);
    int version = 0;
    readMember(json, "protocol", version);
    if (version != protocolVersion) {
        throw FormatError(fmt::format("the control protocol's versions differ ({} and {}); upgrade the older program",
                                      version, protocolVersion));
    }
    using Body = decltype(Message::body);
    Message message;
    readMember(json, "serial", message.serial);
    message.body =
        alternativeAt<Body>(readChoice(json, "type", types), std::make_index_sequence<std::variant_size_v<Body>>());
    std::visit([&](auto& body) { readBody(json, body); }, message.body);
    return message;
}

} // namespace

std::string encode(const Call& call)
{
    return encodeMessage(call, callTypes);
}

std::string encode(const Reply& reply)
{
    return encodeMessage(reply, replyTypes);
}

Call decodeCall(std::string_view frame)
{
    return decodeMessage<Call>(frame, callTypes);
}

Reply decodeReply(std::string_view frame)
{
    return decodeMessage<Reply>(frame, replyTypes);
}

} // namespace countersign::control
