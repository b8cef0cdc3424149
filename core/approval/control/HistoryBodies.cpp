#include "control/Bodies.h"
#include "model/HistoryJson.h"

#include <fmt/core.h>

namespace countersign::control {
namespace {

/// In the order of the enumeration.
constexpr auto exportFormats = std::to_array<std::string_view>({"jsonl", "csv"});

} // namespace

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
    readPageSize(json, call.limit);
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

void writeBody(Json& json, const GetEntry& call)
{
    json["sequence"] = call.sequence;
}

void readBody(const Json& json, GetEntry& call)
{
    readMember(json, "sequence", call.sequence);
}

void writeBody(Json& json, const model::EntryDetail& entry)
{
    json["entry"] = entry;
}

void readBody(const Json& json, model::EntryDetail& entry)
{
    readMember(json, "entry", entry);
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

} // namespace countersign::control
