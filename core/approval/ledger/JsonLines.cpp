#include "ledger/JsonLines.h"

#include "model/Json.h"

#include <fmt/format.h>

namespace countersign::ledger {

namespace {

using model::Json;
using model::readMember;

constexpr int exportVersion = 1;

/// An object, for the sake of whoever reads the export, unless that would lose a byte of what was hashed.
Json exportedBody(const std::string& body)
{
    try {
        Json json = model::parseJson(body);
        return json.is_object() && model::dumpJson(json) == body ? std::move(json) : Json(body);
    } catch (const model::FormatError&) {
        return body;
    }
}

std::string lineWith(Json json, const std::optional<signing::SignedCheckpoint>& checkpoint)
{
    if (checkpoint) {
        json["checkpoint"] = {{"statement", checkpoint->statement}, {"signature", checkpoint->signature}};
    }
    return model::dumpJson(std::move(json)) + '\n';
}

std::optional<signing::SignedCheckpoint> checkpointIn(const Json& line)
{
    if (!line.contains("checkpoint")) {
        return std::nullopt;
    }
    signing::SignedCheckpoint checkpoint;
    readMember(line["checkpoint"], "statement", checkpoint.statement);
    readMember(line["checkpoint"], "signature", checkpoint.signature);
    return checkpoint;
}

Link linkIn(const Json& line)
{
    Row row;
    Json body;
    readMember(line, "sequence", row.sequence);
    readMember(line, "time", row.time);
    readMember(line, "kind", row.kind);
    readMember(line, "version", row.version);
    readMember(line, "request", row.request);
    readMember(line, "hash", row.hash);
    readMember(line, "body", body);
    readMember(line, "document", row.document);
    row.body = body.is_string() ? body.get<std::string>() : model::dumpJson(std::move(body));
    return {std::move(row), checkpointIn(line)};
}

ChainEnd endIn(const Json& line)
{
    ChainEnd end{.checkpoint = checkpointIn(line)};
    if (line.contains("sequence")) {
        readMember(line, "sequence", end.head.emplace().sequence);
        readMember(line, "hash", end.head->hash);
    }
    return end;
}

} // namespace

std::string jsonHeader()
{
    return lineWith({{"type", "countersign_export"}, {"version", exportVersion}}, std::nullopt);
}

std::string jsonLine(const Link& link)
{
    const Row& row = link.row;
    return lineWith({{"type", "entry"},
                     {"sequence", row.sequence},
                     {"time", row.time},
                     {"kind", row.kind},
                     {"version", row.version},
                     {"request", row.request},
                     {"hash", row.hash},
                     {"body", exportedBody(row.body)},
                     {"document", row.document}},
                    link.checkpoint);
}

std::string jsonLine(const ChainEnd& end)
{
    Json json{{"type", "end"}};
    if (end.head) {
        json["sequence"] = end.head->sequence;
        json["hash"] = end.head->hash;
    }
    return lineWith(std::move(json), end.checkpoint);
}

void checkJsonHeader(std::string_view line)
{
    const Json json = model::parseJson(line);
    int version = 0;
    readMember(json, "version", version);
    if (version > exportVersion && json.contains("type") && json["type"] == "countersign_export") {
        throw model::NewerFormatError(fmt::format(
            "it is in version {}, from a newer Countersign, and this one reads version {}", version, exportVersion));
    }
    if (std::string(line) + '\n' != jsonHeader()) {
        throw model::FormatError("not the first line of an export");
    }
}

std::variant<Link, ChainEnd> parseJsonLine(std::string_view line)
{
    using Parsed = std::variant<Link, ChainEnd>;
    const Json json = model::parseJson(line);
    std::string type;
    readMember(json, "type", type);
    Parsed parsed = type == "end" ? Parsed(endIn(json)) : Parsed(linkIn(json));
    // Or a member that no hash covers could be slipped into an export that verifies.
    if (std::visit([](const auto& part) { return jsonLine(part); }, parsed) != std::string(line) + '\n') {
        throw model::FormatError("it is not as it was exported");
    }
    return parsed;
}

} // namespace countersign::ledger
