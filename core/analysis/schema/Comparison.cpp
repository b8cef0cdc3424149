#include "schema/Comparison.h"

#include "schema/Digest.h"
#include "schema/UnifiedDiff.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace countersign::schema {

namespace {

using model::SchemaAction;

constexpr postgres::Oid firstUserOid = 16384;

template <typename State>
const Object* findObject(const State& state, const Address& address, std::string_view facet = {})
{
    const auto found = state.find(address);
    if (found == state.end()) {
        return nullptr;
    }
    const auto object = std::ranges::find(*found->second, facet, &Object::facet);
    return object == found->second->end() ? nullptr : &*object;
}

bool saysTheSame(const Object& before, const Object& after)
{
    if (before.gist && after.gist) {
        return before.gist == after.gist && before.kind == after.kind;
    }
    return before.definition == after.definition && before.ending == after.ending;
}

/// To drop one of these and make it again loses what it held, however alike the two are.
bool holdsData(const Object& object)
{
    return object.kind == "table" || object.kind == "column" || object.kind == "sequence" ||
           object.kind == "materialized view";
}

/// The object whose creation or drop says all about this one.
std::optional<Address> wholeOf(const Object& object)
{
    if (object.kind == "column" || object.kind == "owner") {
        return Address{object.address.catalog, object.address.object};
    }
    return std::nullopt;
}

/// The first picture does not hold the objects that the server comes with.
bool isBuiltIn(const Object& object)
{
    return object.address.object < firstUserOid && object.facet.empty() && !object.schema.empty();
}

std::size_t rankOf(const Object& object)
{
    static constexpr std::array<std::string_view, 14> kinds{
        "role",   "extension",  "schema", "type",    "domain", "table",       "view", "materialized view",
        "column", "constraint", "index",  "trigger", "policy", "row security"};
    return static_cast<std::size_t>(std::ranges::find(kinds, object.kind) - kinds.begin());
}

} // namespace

bool Comparison::Pair::isRename() const
{
    return before != nullptr && after != nullptr && after->facet.empty() && before->name != after->name;
}

Comparison::Comparison(const Picture& before, const std::set<Address>& changed, Objects described,
                       const Mentions& mentions)
    : m_mentions(mentions)
    , m_described(std::move(described))
{
    for (const auto& [address, objects] : before.objects) {
        m_before.emplace_hint(m_before.end(), address, &objects);
        if (!changed.contains(address)) {
            m_after.emplace_hint(m_after.end(), address, &objects);
        }
    }
    for (const auto& [address, objects] : m_described) {
        m_after[address] = &objects;
    }
    for (const auto& address : changed) {
        pairByAddress(address);
    }
    pairByName();
    std::erase_if(m_pairs, [](const Pair& pair) {
        return pair.before != nullptr && pair.after != nullptr && saysTheSame(*pair.before, *pair.after);
    });
    dropImplied();
    sortPairs();
}

void Comparison::pairByAddress(const Address& address)
{
    if (const auto earlier = m_before.find(address); earlier != m_before.end()) {
        for (const auto& object : *earlier->second) {
            m_pairs.push_back({&object, findObject(m_after, address, object.facet)});
        }
    }
    if (const auto later = m_after.find(address); later != m_after.end()) {
        for (const auto& object : *later->second) {
            if (findObject(m_before, address, object.facet) == nullptr) {
                m_pairs.push_back({nullptr, &object});
            }
        }
    }
}

/// What was dropped and made again under its name reads as altered.
void Comparison::pairByName()
{
    std::map<std::pair<std::string, std::string>, Pair*> dropped;
    for (auto& pair : m_pairs) {
        if (pair.after == nullptr && !holdsData(*pair.before)) {
            dropped[{pair.before->kind, pair.before->name}] = &pair;
        }
    }
    for (auto& pair : m_pairs) {
        if (pair.before != nullptr) {
            continue;
        }
        if (const auto namesake = dropped.extract({pair.after->kind, pair.after->name})) {
            namesake.mapped()->after = std::exchange(pair.after, nullptr);
        }
    }
    std::erase_if(m_pairs, [](const Pair& pair) { return pair.before == nullptr && pair.after == nullptr; });
}

/// A new or dropped object stands for its columns and its owner, and a changed extension for its members.
void Comparison::dropImplied()
{
    std::set<Address> wholes;
    std::set<postgres::Oid> extensions;
    for (const auto& pair : m_pairs) {
        const auto& object = pair.latest();
        if (object.facet.empty() && (pair.before == nullptr || pair.after == nullptr)) {
            wholes.insert(object.address);
        }
        if (object.kind == "extension") {
            extensions.insert(object.address.object);
        }
    }
    std::erase_if(m_pairs, [&](const Pair& pair) {
        const auto& object = pair.latest();
        const auto whole = wholeOf(object);
        const bool describesExtension =
            object.kind == "comment" && wholes.contains(object.address) && extensions.contains(object.address.object);
        return (whole && wholes.contains(*whole)) || extensions.contains(object.extension) || describesExtension;
    });
}

/// By relation, and by nothing that differs between two servers.
void Comparison::sortPairs()
{
    const auto keyOf = [](const Pair& pair) {
        const auto& object = pair.latest();
        const bool isPart = object.relation != 0;
        return std::tuple(isPart, isPart ? std::string_view(object.schema) : "",
                          std::string_view(object.handles.back()), pair.after != nullptr, rankOf(object),
                          std::string_view(object.kind), std::string_view(object.name));
    };
    std::ranges::sort(m_pairs, {}, keyOf);
}

std::string Comparison::render(const Object* object, const State& state, bool isWhole)
{
    if (object == nullptr) {
        return {};
    }
    auto text = object->definition + '\n';
    if (!object->ending.empty()) {
        for (auto part = state.upper_bound(object->address);
             part != state.end() && part->first.object == object->address.object; ++part) {
            if (const auto* column = findObject(state, part->first)) {
                text += fmt::format("    {},\n", column->definition);
            }
        }
        text += object->ending + '\n';
    }
    if (const auto* owner = isWhole && object->facet.empty() ? findObject(state, object->address, "owner") : nullptr) {
        text += owner->definition + '\n';
    }
    return text;
}

std::string Comparison::digestOf(const Pair& pair) const
{
    const auto& object = *pair.after;
    auto text = pair.before == nullptr ? render(&object, m_after, true) : object.definition + object.ending;
    if (object.kind == "extension") {
        // Two servers may have different versions to install.
        text.resize(std::min(text.size(), text.rfind(" VERSION ")));
    }
    if (pair.isRename()) {
        text += "\nrenamed from " + pair.before->name;
    }
    const bool mayHoldClock = m_mentions.freezesClock() && object.kind != "policy";
    return digestOfDefinition(text, mayHoldClock ? Moments::Ignored : Moments::Compared);
}

std::vector<model::SchemaChange> Comparison::changes() const
{
    std::vector<model::SchemaChange> changes;
    for (const auto& pair : m_pairs) {
        const auto& object = pair.latest();
        const bool isNamed = m_mentions.covers(object) || (pair.before != nullptr && m_mentions.covers(*pair.before));
        auto& change =
            changes.emplace_back(model::SchemaChange{SchemaAction::Drop, object.kind, object.name, !isNamed});
        if (pair.after != nullptr) {
            change.action = pair.before != nullptr || isBuiltIn(object) ? SchemaAction::Alter : SchemaAction::Create;
            change.digest = digestOf(pair);
        }
    }
    return changes;
}

std::string Comparison::text() const
{
    std::string text;
    std::set<Address> shownRelations;
    for (auto pair : m_pairs) {
        if (pair.latest().kind == "column") {
            const auto relation = *wholeOf(pair.latest());
            pair = {findObject(m_before, relation), findObject(m_after, relation)};
        }
        const bool isWhole = pair.before == nullptr || pair.after == nullptr;
        if (pair.before == nullptr && pair.after == nullptr) {
            continue;
        }
        if (!pair.latest().ending.empty() && !shownRelations.insert(pair.latest().address).second) {
            continue;
        }
        const auto sideOf = [&](const Object* object, const State& state) {
            return DiffSide{object != nullptr ? fmt::format("{} {}", object->kind, object->name) : "/dev/null",
                            render(object, state, isWhole)};
        };
        text += unifiedDiff(sideOf(pair.before, m_before), sideOf(pair.after, m_after));
    }
    return text;
}

bool Comparison::isAsLeftBy(const model::SchemaChange& change) const
{
    for (const auto& entry : m_after) {
        for (const auto& object : *entry.second) {
            if (object.kind == change.kind && object.name == change.name) {
                const auto* before = change.action == SchemaAction::Create ? nullptr : &object;
                return digestOf({before, &object}) == change.digest;
            }
        }
    }
    return change.action == SchemaAction::Drop;
}

} // namespace countersign::schema
