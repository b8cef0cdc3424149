#include "control/Messages.h"

#include "control/Bodies.h"

#include <fmt/core.h>

namespace countersign::control {
namespace {

// Each in the order of its variant.
constexpr auto callTypes = std::to_array<std::string_view>({"hello",
                                                            "list_pending",
                                                            "list_history",
                                                            "get_request",
                                                            "decide",
                                                            "subscribe",
                                                            "perform",
                                                            "list_gaps",
                                                            "get_digest",
                                                            "check_target",
                                                            "draft_rules",
                                                            "list_freezes",
                                                            "search_history",
                                                            "get_timeline",
                                                            "list_filter_choices",
                                                            "get_entry",
                                                            "attest",
                                                            "export",
                                                            "describe_installation",
                                                            "examine_target"});
constexpr auto replyTypes = std::to_array<std::string_view>(
    {"gate",        "requests",    "record",       "accepted",     "refused",        "changed",
     "failure",     "performed",   "gaps",         "gaps_changed", "digest",         "access",
     "draft",       "freezes",     "history",      "timeline",     "filter_choices", "entry",
     "attestation", "export_page", "installation", "target_health"});
static_assert(callTypes.size() == std::variant_size_v<CallBody> && replyTypes.size() == std::variant_size_v<ReplyBody>);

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
