#include "access/rows/People.h"

#include "sql/Scanner.h"

#include <array>

namespace countersign::access::rows {
namespace {

/// Bounds each walk along foreign keys, which may run in a circle.
constexpr int longestChain = 8;

const ForeignKey* soleForeignKey(const Table& table, const std::string& column)
{
    const auto found = std::ranges::find(table.foreignKeys, Names{column}, &ForeignKey::columns);
    return found == table.foreignKeys.end() ? nullptr : &*found;
}

void markIdentity(Schema& schema, Identity identity)
{
    for (int step = 0; step < longestChain && schema.tables.contains(identity.table); ++step) {
        Table& table = schema.tables.at(identity.table);
        const ForeignKey* const key = soleForeignKey(table, identity.column);
        const bool isOnePerRow = key == nullptr || table.isUnique(key->columns);
        if (isOnePerRow && table.column(identity.column) != nullptr && !has(table.identityColumns, identity.column)) {
            table.identityColumns.push_back(identity.column);
        }
        if (key == nullptr) {
            return;
        }
        identity = {key->parent, key->parentColumns.front()};
    }
}

/// `owner` for owner_id and ownerId. Empty where the name has no such ending.
std::string stemOf(const std::string& column)
{
    for (const std::string_view ending : {"_id", "_uuid", "_uid", "Id", "ID"}) {
        if (column.ends_with(ending)) {
            return sql::lowerCase(column.substr(0, column.size() - ending.size()));
        }
    }
    return {};
}

bool isNamedAfter(const std::string& stem, const Name& table)
{
    const std::string name = sql::lowerCase(table.name);
    return !stem.empty() && has({stem, stem + "s", stem + "es", stem.substr(0, stem.size() - 1) + "ies"}, name);
}

bool soundsLikePerson(const std::string& name)
{
    static constexpr std::array words = {"user",   "owner",    "author",    "member", "creator", "person",
                                         "sender", "assignee", "recipient", "_by",    "uid",     "profile"};
    const std::string stem = stemOf(name).empty() ? sql::lowerCase(name) : stemOf(name);
    return std::ranges::any_of(
        words, [&](std::string_view word) { return stem.ends_with(word) || stem.ends_with(std::string(word) + 's'); });
}

bool canHold(const Type& holder, const Type& held)
{
    const bool isFreeText = holder.category == Type::Category::Text && (holder.modifier == 0 || holder.modifier > 40);
    return isFreeText || holder.base == held.base || (holder.isInteger() && held.isInteger());
}

/// How strongly the column suggests this key. Zero for not at all.
int affinity(const Column& column, const Table& parent, const std::string& key)
{
    if (!canHold(column.type, parent.column(key)->type)) {
        return 0;
    }
    const bool isIdentity = has(parent.identityColumns, key);
    const bool sharesName = !stemOf(column.name).empty() && column.name == key;
    if (isNamedAfter(stemOf(column.name), parent.name) ||
        (isIdentity && (sharesName || isNamedAfter(column.name, parent.name)))) {
        return isIdentity ? 4 : 3;
    }
    if (isIdentity && soundsLikePerson(column.name)) {
        return soundsLikePerson(parent.name.name) ? 2 : 1;
    }
    return 0;
}

std::optional<ForeignKey> impliedKey(const Schema& schema, const Table& table, const Column& column)
{
    std::optional<ForeignKey> best;
    int strongest = 0;
    for (const auto& [name, parent] : schema.tables) {
        Names keys = parent.identityColumns;
        if (!parent.keys.empty() && parent.keys.front().columns.size() == 1) {
            keys.push_back(parent.keys.front().columns.front());
        }
        for (const std::string& key : keys) {
            if (const int strength = name == table.name ? 0 : affinity(column, parent, key); strength > strongest) {
                strongest = strength;
                best = ForeignKey{.columns = {column.name},
                                  .parent = name,
                                  .target = name,
                                  .parentColumns = {key},
                                  .isImplied = true};
            }
        }
    }
    return best;
}

/// A guess must never be the reason that a table stays empty, so columns with demands of their own are left alone.
bool isFreeToRefer(const Table& table, const Column& column)
{
    const bool isChecked = std::ranges::find(table.checks, Names{column.name}, &Check::columns) != table.checks.end();
    return !isChecked && column.type.domainChecks.empty() && !column.type.isArray && !column.isGenerated &&
           column.sequence.empty() && !table.isInForeignKey(column.name) && !has(table.identityColumns, column.name);
}

void addDistinct(Names& values, const Table& table, const std::string& column, std::size_t count)
{
    const std::size_t limit = values.size() + count;
    for (const RowValues& row : table.rows) {
        if (const auto& value = row.at(column); value && values.size() < limit && !has(values, *value)) {
            values.push_back(*value);
        }
    }
}

} // namespace

void findPeople(Schema& schema, const std::vector<Identity>& identities)
{
    for (const Identity& identity : identities) {
        markIdentity(schema, identity);
    }
    for (auto& [name, table] : schema.tables) {
        for (const Column& column : table.columns) {
            if (auto key = isFreeToRefer(table, column) ? impliedKey(schema, table, column) : std::nullopt) {
                table.foreignKeys.push_back(std::move(*key));
            }
        }
    }
    for (auto& [name, table] : schema.tables) {
        table.isPersonal = describesPeople(schema, table);
    }
    for (const auto& [name, table] : schema.tables) {
        for (const ForeignKey& key : table.foreignKeys) {
            if (table.holdsPeople() && key.parent != name && !table.isUnique(key.columns)) {
                schema.tables.at(key.parent).isPersonal = false;
            }
        }
    }
}

bool refersToPeople(const Schema& schema, const ForeignKey& key)
{
    const Table* table = &schema.tables.at(key.parent);
    for (int step = 0; step < longestChain && !table->holdsPeople(); ++step) {
        const auto extended = std::ranges::find_if(
            table->foreignKeys, [&](const ForeignKey& link) { return table->isUnique(link.columns); });
        if (extended == table->foreignKeys.end()) {
            return false;
        }
        table = &schema.tables.at(extended->parent);
    }
    return table->holdsPeople();
}

bool describesPeople(const Schema& schema, const Table& table)
{
    return table.holdsPeople() || std::ranges::any_of(table.foreignKeys, [&](const ForeignKey& key) {
               return table.isUnique(key.columns) && refersToPeople(schema, key);
           });
}

Names valuesOfPeople(const Schema& schema, const Table& table, const Column& column)
{
    const Type& type = column.type;
    const bool isOwnKey =
        table.isUnique({column.name}) && !(type.isUuid() && column.defaultExpression.find("uuid") == std::string::npos);
    const bool mayHoldIds = !isOwnKey && (!type.isInteger() || type.isArray || !stemOf(column.name).empty());
    Names values;
    for (const auto& [name, people] : schema.tables) {
        if (!people.holdsPeople() || name == table.name) {
            continue;
        }
        for (const Column& attribute : people.columns) {
            const bool isId = has(people.identityColumns, attribute.name);
            const bool isNamesake = column.name.ends_with(attribute.name) && attribute.name != "id" &&
                                    !attribute.type.isArray && attribute.type.base == type.base &&
                                    attribute.type.category != Type::Category::Time;
            if (isNamesake || (isId && mayHoldIds && (canHold(type, attribute.type) || type.isJson()))) {
                addDistinct(values, people, attribute.name,
                            type.category == Type::Category::Text && !isNamesake ? 2 : 4);
            }
        }
    }
    return values;
}

} // namespace countersign::access::rows
