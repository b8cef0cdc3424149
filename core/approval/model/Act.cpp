#include "model/Act.h"

#include "model/Document.h"

#include <array>

namespace countersign::model {
namespace {

/// In the order of Deed's alternatives.
constexpr auto deedKinds = std::to_array<std::string_view>(
    {"save_rules", "dismiss_gap", "freeze", "unfreeze", "rotate_key", "revoke_approver", "answer_question"});
static_assert(deedKinds.size() == std::variant_size_v<Deed>);

// Each names a deed's members once, for writing and reading alike.

void visitDeed(SaveRules& deed, const auto& visit)
{
    visit("target", deed.target);
    visit("text", deed.text);
    visit("rules_sha256", deed.rulesSha256);
    visit("request", deed.request);
}

void visitDeed(DismissGap& deed, const auto& visit)
{
    visit("gap", deed.gap);
}

void visitDeed(Freeze& deed, const auto& visit)
{
    visit("agent", deed.agent);
}

void visitDeed(Unfreeze& deed, const auto& visit)
{
    visit("freeze", deed.freeze);
    visit("agent", deed.agent);
}

void visitDeed(RotateKey& deed, const auto& visit)
{
    visit("new_key", deed.newKey);
    visit("proof", deed.proof);
}

void visitDeed(RevokeApprover& deed, const auto& visit)
{
    visit("approver", deed.approver);
    visit("keys", deed.keys);
}

void visitDeed(AnswerQuestion& deed, const auto& visit)
{
    visit("gap", deed.gap);
    visit("answer", deed.answer);
}

void visitAct(Act& act, const auto& visit)
{
    visit("gate", act.gate);
    visit("nonce", act.nonce);
    std::visit([&](auto& deed) { visitDeed(deed, visit); }, act.deed);
    visit("reason", act.reason);
    visit("time", act.time);
}

template <std::size_t Index = 0>
Deed blankDeed([[maybe_unused]] std::string_view kind)
{
    if constexpr (Index == deedKinds.size()) {
        throw FormatError("kind: not one of the known acts");
    } else {
        return kind == deedKinds[Index] ? Deed(std::in_place_index<Index>) : blankDeed<Index + 1>(kind);
    }
}

Json actJson(Act act)
{
    Json json;
    json["format"] = documentFormat;
    json["kind"] = std::string(kindOf(act.deed));
    visitAct(act, [&](const char* key, const auto& member) { json[key] = member; });
    return json;
}

} // namespace

std::string_view kindOf(const Deed& deed)
{
    return deedKinds.at(deed.index());
}

std::string encode(const Act& act)
{
    return dumpDocument(actJson(act));
}

Act decodeAct(std::string_view document)
{
    const Json json = parseDocument(document);
    std::string kind;
    readMember(json, "kind", kind);
    Act act{.deed = blankDeed(kind)};
    visitAct(act, [&](const char* key, auto& member) { readMember(json, key, member); });
    refuseUnknownMembers(json, actJson(act));
    return act;
}

} // namespace countersign::model
