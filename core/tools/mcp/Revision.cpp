#include "mcp/Revision.h"

#include "model/Text.h"

#include <algorithm>
#include <array>

namespace countersign::mcp {
namespace {

constexpr auto revisions = std::to_array<Revision>({
    {.name = "2026-07-28", .isStateless = true, .omitsUnknownId = true},
    {.name = "2025-11-25", .omitsUnknownId = true},
    {.name = "2025-06-18"},
    {.name = "2025-03-26", .hasBatches = true},
    {.name = "2024-11-05"},
});

std::optional<Revision> findRevision(const std::string& name)
{
    const auto* found = std::ranges::find(revisions, name, &Revision::name);
    return found == revisions.end() ? std::nullopt : std::optional(*found);
}

} // namespace

Revision negotiate(const Json& params)
{
    const Json& wanted = memberOf(params, "protocolVersion");
    if (!wanted.is_string()) {
        throw RpcError(RpcCode::InvalidParams, "protocolVersion must be a string");
    }
    const auto known = findRevision(wanted.get<std::string>());
    return known && !known->isStateless ? *known : *std::ranges::find(revisions, false, &Revision::isStateless);
}

std::optional<Revision> revisionNamedBy(const Json& params)
{
    const Json& meta = memberOf(params, "_meta");
    const Json& wanted = memberOf(meta, "io.modelcontextprotocol/protocolVersion");
    if (wanted.is_null()) {
        return std::nullopt;
    }
    if (!wanted.is_string()) {
        throw RpcError(RpcCode::InvalidParams, "io.modelcontextprotocol/protocolVersion must be a string");
    }
    const auto known = findRevision(wanted.get<std::string>());
    if (!known) {
        throw RpcError(
            RpcCode::UnsupportedVersion, "Unsupported protocol version",
            {{"supported", revisionNames()}, {"requested", model::abbreviate(wanted.get<std::string>(), 100)}});
    }
    if (known->isStateless && !memberOf(meta, "io.modelcontextprotocol/clientCapabilities").is_object()) {
        throw RpcError(RpcCode::InvalidParams, "_meta lacks the object io.modelcontextprotocol/clientCapabilities");
    }
    return known;
}

Json revisionNames()
{
    Json names = Json::array();
    for (const Revision& revision : revisions) {
        names.push_back(revision.name);
    }
    return names;
}

} // namespace countersign::mcp
