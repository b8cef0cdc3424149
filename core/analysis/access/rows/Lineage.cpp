#include "access/rows/Lineage.h"

#include "access/rows/People.h"

namespace countersign::access::rows {
namespace {

bool refersTo(const RowValues& child, const ForeignKey& key, const RowValues& parent)
{
    for (std::size_t place = 0; place < key.columns.size(); ++place) {
        const postgres::Value& value = child.at(key.columns[place]);
        if (!value || value != parent.at(key.parentColumns[place])) {
            return false;
        }
    }
    return true;
}

bool isInhabited(const Ancestor& group, const Table& people, const ForeignKey& key)
{
    if (!people.isFilled) {
        return group.index < mostGroupsOfPeople;
    }
    return std::ranges::any_of(people.rows, [&](const RowValues& row) { return refersTo(row, key, group.row()); });
}

} // namespace

Lineage lineageOf(const Schema& schema, Ancestor start)
{
    Lineage lineage{start};
    for (std::size_t next = 0; next < lineage.size(); ++next) {
        const Ancestor child = lineage[next];
        for (const ForeignKey& key : child.table->foreignKeys) {
            const Table& parent = schema.tables.at(key.parent);
            if (std::ranges::find(lineage, &parent, &Ancestor::table) != lineage.end()) {
                continue;
            }
            const auto found = std::ranges::find_if(
                parent.rows, [&](const RowValues& row) { return refersTo(child.row(), key, row); });
            if (found != parent.rows.end()) {
                lineage.push_back({&parent, static_cast<std::size_t>(found - parent.rows.begin())});
            }
        }
    }
    return lineage;
}

bool areStrangers(const Lineage& one, const Lineage& other)
{
    for (const Ancestor& left : one) {
        for (const Ancestor& right : other) {
            const bool areBothParents = &left == &one.front() && &right == &other.front();
            if (left.table == right.table && left.index != right.index && !areBothParents && !left.table->isPersonal) {
                return true;
            }
        }
    }
    return false;
}

bool isRemote(const Schema& schema, const Lineage& lineage, const Table& child)
{
    for (const auto& [name, people] : schema.tables) {
        if (name == child.name || !describesPeople(schema, people)) {
            continue;
        }
        for (const ForeignKey& key : people.foreignKeys) {
            const auto group = std::ranges::find(lineage, &schema.tables.at(key.parent), &Ancestor::table);
            const bool isMembership = key.parent != name && !people.isUnique(key.columns);
            if (group != lineage.end() && isMembership && !isInhabited(*group, people, key)) {
                return true;
            }
        }
    }
    return false;
}

} // namespace countersign::access::rows
