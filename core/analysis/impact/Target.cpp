#include "impact/Target.h"

#include "impact/Syntax.h"

#include <algorithm>

namespace countersign::impact {

namespace {

bool passesWritesDown(const Relation& relation, model::RowAction action, Relations& relations)
{
    return relation.kind == Relation::Kind::View &&
           std::ranges::none_of(relations.hooks(relation),
                                [&](const Hook& hook) { return hook.intercepts && hook.runsOn(eventOf(action)); });
}

std::map<std::string, std::string> columnsBehind(sql::Node query, const std::vector<Column>& columns)
{
    std::map<std::string, std::string> behind;
    std::size_t index = 0;
    for (const auto item : query["targetList"]) {
        if (item["val"].is("ColumnRef") && index < columns.size()) {
            behind[columns[index].name] = item["val"]["fields"].names().back();
        }
        ++index;
    }
    return behind;
}

std::map<std::string, std::string> composed(const std::map<std::string, std::string>& outer,
                                            const std::map<std::string, std::string>& inner)
{
    std::map<std::string, std::string> both;
    for (const auto& [shown, middle] : outer) {
        if (const auto found = inner.find(middle); found != inner.end()) {
            both[shown] = found->second;
        }
    }
    return both;
}

} // namespace

std::optional<std::string> Target::shownAs(const std::string& tableColumn) const
{
    if (!isView()) {
        return tableColumn;
    }
    const auto found = std::ranges::find_if(tableColumns, [&](const auto& pair) { return pair.second == tableColumn; });
    return found == tableColumns.end() ? std::nullopt : std::optional(found->first);
}

Target resolveTarget(const Relation& named, model::RowAction action, Relations& relations)
{
    Target target{.path = {&named}};
    while (passesWritesDown(target.table(), action, relations)) {
        const auto script = sql::parseOne(relations.definition(target.table()));
        const auto query = script ? script->statements().front().tree() : sql::Node();
        const auto from = query["fromClause"];
        const auto* below =
            from.size() == 1 && from.at(0).is("RangeVar") ? relations.find(relationName(from.at(0))) : nullptr;
        if (below == nullptr || std::ranges::count(target.path, below) > 0) {
            break;
        }
        const auto behind = columnsBehind(query, relations.columns(target.table()));
        target.tableColumns = target.path.size() == 1 ? behind : composed(target.tableColumns, behind);
        target.path.push_back(below);
    }
    return target;
}

} // namespace countersign::impact
