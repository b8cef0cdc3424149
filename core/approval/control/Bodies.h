#pragma once

#include "control/Messages.h"
#include "model/Json.h"

#include <span>

/// The members that each type of message has beside those of the envelope. Reading throws FormatError. Private to this
/// module.
namespace countersign::control {

using model::FormatError;
using model::Json;
using model::readMember;
using model::readOptionalMember;

/// The place among `choices` of the name that the member holds.
std::size_t readChoice(const Json& json, const char* key, std::span<const std::string_view> choices);
/// Of the member `limit`, which may be left out.
void readPageSize(const Json& json, std::size_t& limit);

template <typename Body>
concept EmptyBody = std::is_empty_v<Body>;

void writeBody(Json&, const EmptyBody auto&) {}

void readBody(const Json&, EmptyBody auto&) {}

void writeBody(Json& json, const GateInfo& gate);
void readBody(const Json& json, GateInfo& gate);
void writeBody(Json& json, const Failure& failure);
void readBody(const Json& json, Failure& failure);

// RequestBodies.cpp
void writeBody(Json& json, const ListHistory& call);
void readBody(const Json& json, ListHistory& call);
void writeBody(Json& json, const GetRequest& call);
void readBody(const Json& json, GetRequest& call);
void writeBody(Json& json, const Decide& call);
void readBody(const Json& json, Decide& call);
void writeBody(Json& json, const RequestList& list);
void readBody(const Json& json, RequestList& list);
void writeBody(Json& json, const model::RequestRecord& record);
void readBody(const Json& json, model::RequestRecord& record);
void writeBody(Json& json, const Accepted& accepted);
void readBody(const Json& json, Accepted& accepted);
void writeBody(Json& json, const signing::Refusal& refusal);
void readBody(const Json& json, signing::Refusal& refusal);
void writeBody(Json& json, const Changed& changed);
void readBody(const Json& json, Changed& changed);

// OversightBodies.cpp
void writeBody(Json& json, const Perform& call);
void readBody(const Json& json, Perform& call);
void writeBody(Json& json, const Performed& performed);
void readBody(const Json& json, Performed& performed);
void writeBody(Json& json, const FreezeList& list);
void readBody(const Json& json, FreezeList& list);
void writeBody(Json& json, const GapList& list);
void readBody(const Json& json, GapList& list);
void writeBody(Json& json, const GapsChanged& changed);
void readBody(const Json& json, GapsChanged& changed);
void writeBody(Json& json, const GetDigest& call);
void readBody(const Json& json, GetDigest& call);
void writeBody(Json& json, const model::Digest& digest);
void readBody(const Json& json, model::Digest& digest);
void writeBody(Json& json, const CheckTarget& call);
void readBody(const Json& json, CheckTarget& call);
void writeBody(Json& json, const model::Access& access);
void readBody(const Json& json, model::Access& access);
void writeBody(Json& json, const DraftRules& call);
void readBody(const Json& json, DraftRules& call);
void writeBody(Json& json, const RulesDraft& draft);
void readBody(const Json& json, RulesDraft& draft);

// HistoryBodies.cpp
void writeBody(Json& json, const SearchHistory& call);
void readBody(const Json& json, SearchHistory& call);
void writeBody(Json& json, const model::HistoryLines& page);
void readBody(const Json& json, model::HistoryLines& page);
void writeBody(Json& json, const GetTimeline& call);
void readBody(const Json& json, GetTimeline& call);
void writeBody(Json& json, const model::Timeline& timeline);
void readBody(const Json& json, model::Timeline& timeline);
void writeBody(Json& json, const model::FilterChoices& choices);
void readBody(const Json& json, model::FilterChoices& choices);
void writeBody(Json& json, const GetEntry& call);
void readBody(const Json& json, GetEntry& call);
void writeBody(Json& json, const model::EntryDetail& entry);
void readBody(const Json& json, model::EntryDetail& entry);
void writeBody(Json& json, const Attest& call);
void readBody(const Json& json, Attest& call);
void writeBody(Json& json, const Attestation& attestation);
void readBody(const Json& json, Attestation& attestation);
void writeBody(Json& json, const model::ExportQuery& query);
void readBody(const Json& json, model::ExportQuery& query);
void writeBody(Json& json, const model::ExportPage& page);
void readBody(const Json& json, model::ExportPage& page);

} // namespace countersign::control
