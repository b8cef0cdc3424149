#include "impact/KeyGraph.h"

#include <algorithm>

namespace countersign::impact {

namespace {

bool refersToAny(const ForeignKey& key, const std::vector<std::string>& columns)
{
    return std::ranges::any_of(
        key.columns, [&](const ForeignKey::Pair& pair) { return std::ranges::count(columns, pair.referred) > 0; });
}

KeyGraph::Stage stageBehind(const ForeignKey& key, model::RowAction cause, const Relation& referring)
{
    using Action = ForeignKey::Action;
    KeyGraph::Stage stage{.relation = &referring, .key = &key, .cause = cause};
    const bool isDelete = cause == model::RowAction::Delete;
    const auto action = isDelete ? key.onDelete : key.onUpdate;
    if (action == Action::Cascade && isDelete) {
        stage.action = model::RowAction::Delete;
    } else if (action != Action::None && action != Action::Restrict) {
        bool canSucceed = true;
        for (const auto& pair : key.columns) {
            if (!isDelete || pair.isResetOnDelete) {
                stage.columns.push_back(pair.referring);
                canSucceed = canSucceed && !(action == Action::SetNull && pair.isRequired);
            }
        }
        stage.action = canSucceed ? std::optional(model::RowAction::Update) : std::nullopt;
    }
    return stage;
}

/// A row is deleted once, whichever keys lead to it, but is updated once for each.
bool isSameStage(const KeyGraph::Stage& left, const KeyGraph::Stage& right)
{
    if (left.relation != right.relation || left.action != right.action) {
        return false;
    }
    return left.action == model::RowAction::Delete ||
           (left.key != nullptr && left.key->oid == right.key->oid && left.cause == right.cause);
}

} // namespace

KeyGraph KeyGraph::ofDelete(const Relation& table, Relations& relations)
{
    KeyGraph graph;
    graph.m_stages.push_back({.relation = &table, .action = model::RowAction::Delete});
    graph.expandFrom(0, relations);
    return graph;
}

KeyGraph KeyGraph::ofUpdate(const Relation& table, const std::vector<std::string>& columns, Relations& relations)
{
    KeyGraph graph;
    std::vector<const ForeignKey*> keys;
    for (const auto& key : relations.foreignKeys(table)) {
        if (refersToAny(key, columns)) {
            keys.push_back(&key);
            auto& stage = graph.m_stages.emplace_back(Stage{.relation = &table, .action = model::RowAction::Update});
            std::ranges::transform(key.columns, std::back_inserter(stage.columns), &ForeignKey::Pair::referred);
        }
    }
    for (std::size_t index = 0; index < keys.size(); ++index) {
        graph.follow(index, *keys[index], relations);
    }
    graph.expandFrom(keys.size(), relations);
    return graph;
}

void KeyGraph::expandFrom(std::size_t first, Relations& relations)
{
    for (auto index = first; index < m_stages.size(); ++index) {
        const auto stage = m_stages[index];
        if (!stage.action) {
            continue;
        }
        for (const auto& key : relations.foreignKeys(*stage.relation)) {
            if (stage.action == model::RowAction::Delete || refersToAny(key, stage.columns)) {
                follow(index, key, relations);
            }
        }
    }
}

void KeyGraph::follow(std::size_t from, const ForeignKey& key, Relations& relations)
{
    const auto next = stageBehind(key, *m_stages[from].action, relations.at(key.referring));
    const auto known = std::ranges::find_if(m_stages, [&](const Stage& stage) { return isSameStage(stage, next); });
    const auto to = static_cast<std::size_t>(known - m_stages.begin());
    if (to == m_stages.size()) {
        m_stages.push_back(next);
    }
    m_steps.push_back({from, to, &key});
}

} // namespace countersign::impact
