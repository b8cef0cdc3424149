#pragma once

#include "control/Layouts.h"
#include "model/FreezeJson.h"
#include "model/GapJson.h"
#include "model/HistoryJson.h"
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

void checkRanges(const auto& /*body*/) {}
void checkRanges(const ListHistory& call);
void checkRanges(const SearchHistory& call);
void checkRanges(const GetTimeline& call);

template <typename Body>
concept LaidOut = std::is_empty_v<Body> || std::tuple_size_v<decltype(layout<Body>)> > 0;

template <LaidOut Body>
void writeBody([[maybe_unused]] Json& json, [[maybe_unused]] const Body& body)
{
    std::apply([&](const auto&... member) { ((json[member.key] = member.in(body)), ...); }, layout<Body>);
}

template <LaidOut Body>
void readBody(const Json& json, Body& body)
{
    [[maybe_unused]] const auto read = [&](const auto& member) {
        if (member.presence == Presence::Required) {
            readMember(json, member.key, member.in(body));
        } else {
            readOptionalMember(json, member.key, member.in(body));
        }
    };
    std::apply([&](const auto&... member) { (read(member), ...); }, layout<Body>);
    checkRanges(body);
}

// These have members that need converting.
void writeBody(Json& json, const GateInfo& gate);
void readBody(const Json& json, GateInfo& gate);
void writeBody(Json& json, const Failure& failure);
void readBody(const Json& json, Failure& failure);
void writeBody(Json& json, const signing::Refusal& refusal);
void readBody(const Json& json, signing::Refusal& refusal);
void writeBody(Json& json, const Attest& call);
void readBody(const Json& json, Attest& call);
void writeBody(Json& json, const Attestation& attestation);
void readBody(const Json& json, Attestation& attestation);
void writeBody(Json& json, const model::ExportQuery& query);
void readBody(const Json& json, model::ExportQuery& query);
void writeBody(Json& json, const model::GateFile& file);
void readBody(const Json& json, model::GateFile& file);

/// An object within a message.
template <typename Part>
concept Nested = std::is_same_v<Part, TargetInfo> || std::is_same_v<Part, model::GateFile> ||
                 std::is_same_v<Part, model::GateProcess> || std::is_same_v<Part, model::TargetAddress> ||
                 std::is_same_v<Part, model::DatabaseServer>;

} // namespace countersign::control

template <countersign::control::Nested Part>
struct nlohmann::adl_serializer<Part> {
    static void to_json(countersign::model::Json& json, const Part& part)
    {
        countersign::control::writeBody(json, part);
    }
    static void from_json(const countersign::model::Json& json, Part& part)
    {
        countersign::control::readBody(json, part);
    }
};
