#include "access/scope/SchemaState.h"

#include <fmt/format.h>

#include <array>

namespace countersign::access {

std::set<Passage> SchemaState::passagesOf(const NodeKeys& keys) const
{
    constexpr std::array kinds{"policy", "view", "rewrite rule", "trigger"};
    std::set<Passage> passages;
    for (const auto& key : keys) {
        if (const auto* const node = graph.find(key); node != nullptr && !node->body.empty()) {
            passages.insert({"the function " + key.name.text(), node->body, key, std::nullopt});
        }
        const auto outline = outlines.find(key.name);
        if (key.kind != NodeKey::Kind::Relation || outline == outlines.end()) {
            continue;
        }
        for (const auto& clause : outline->second.clauses) {
            const auto part = clause.kind == Clause::Kind::View ? "" : clause.name + " on ";
            passages.insert(
                {fmt::format("the {} {}{}", kinds.at(static_cast<std::size_t>(clause.kind)), part, key.name.text()),
                 clause.text, key, clause.kind});
        }
    }
    return passages;
}

} // namespace countersign::access
