#include "schema/Reader.h"

#include "embedded/schema.h"
#include "sql/Quoting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::schema {

namespace {

constexpr int impatientAttempts = 2;

postgres::Oid oidOf(const postgres::Value& value)
{
    return value ? static_cast<postgres::Oid>(std::stoul(*value)) : 0;
}

Address addressOf(const postgres::Row& row)
{
    return {oidOf(row[0]), oidOf(row[1]), oidOf(row[2])};
}

std::string arrayOf(const std::set<Address>& addresses, postgres::Oid Address::*field)
{
    std::vector<postgres::Oid> values;
    values.reserve(addresses.size());
    for (const auto& address : addresses) {
        values.push_back(address.*field);
    }
    return fmt::format("{{{}}}", fmt::join(values, ","));
}

Object objectOf(postgres::Row& row)
{
    auto field = row.begin() + 3;
    const auto text = [&field] { return std::move(*field++).value_or(""); };
    return {.address = addressOf(row),
            .facet = text(),
            .kind = text(),
            .name = text(),
            .definition = text(),
            .ending = text(),
            .gist = *field++,
            .relation = oidOf(*field++),
            .schema = text(),
            .handles = {text(), text()},
            .extension = oidOf(*field)};
}

/// The transactions that wrote the rows of this object that are new.
std::set<std::string> writersOf(const Address& address, const Versions& before, const Versions& now)
{
    std::set<std::string> writers;
    const auto earlier = before.find(address);
    if (const auto later = now.find(address); later != now.end()) {
        for (const auto& row : later->second) {
            if (!row.writer.empty() && (earlier == before.end() || !earlier->second.contains(row))) {
                writers.insert(row.writer);
            }
        }
    }
    return writers;
}

} // namespace

Reader::Reader(postgres::Backend& backend)
    : m_backend(backend)
    , m_scope(backend)
    , m_horizon(backend.query(embedded::schema::settings).rows.at(0).back().value_or(""))
{
}

Picture Reader::picture(const std::set<std::string>& awaitedNames)
{
    Picture picture{.horizon = m_horizon};
    picture.versions = versionsSince(picture);
    picture.storage = storage();
    const auto all = changedAddresses({}, picture.versions);
    const auto names = sql::textArray({awaitedNames.begin(), awaitedNames.end()});

    // While the query runs, another session may lock or drop what it is about to read. The next attempt sees that.
    for (int attempt = 0; attempt < impatientAttempts; ++attempt) {
        try {
            const postgres::Savepoint scope(m_backend);
            m_backend.query("set local lock_timeout = '100ms'");
            picture.objects = describe(all, names);
            return picture;
        } catch (const postgres::QueryError& error) {
            if (error.sqlState() == "57014") {
                throw;
            }
        }
    }
    picture.objects = describe(all, names);
    return picture;
}

std::map<postgres::Oid, Storage> Reader::storage()
{
    std::map<postgres::Oid, Storage> files;
    for (const auto& row : m_backend.query(embedded::schema::storage).rows) {
        files[oidOf(row[0])] = {row[1].value_or(""), oidOf(row[2])};
    }
    return files;
}

std::set<std::string> Reader::renewedAmong(const std::set<Address>& addresses, const Picture& before)
{
    std::set<std::string> renewed;
    for (const auto& [oid, now] : storage()) {
        const auto earlier = before.storage.find(oid);
        if (earlier != before.storage.end() && earlier->second.file != now.file &&
            addresses.contains({relationCatalog, oid})) {
            renewed.insert(earlier->second.relation);
        }
    }
    return renewed;
}

Versions Reader::versionsSince(const Picture& before)
{
    Versions versions;
    for (auto& row : m_backend.query(embedded::schema::versions, {before.horizon}).rows) {
        versions[addressOf(row)].insert({std::move(row[3]).value_or(""), std::move(row[4]).value_or("")});
    }
    return versions;
}

Objects Reader::describe(const std::set<Address>& addresses)
{
    return addresses.empty() ? Objects() : describe(addresses, std::nullopt);
}

Objects Reader::describe(const std::set<Address>& addresses, const postgres::Value& awaitedNames)
{
    namespace text = embedded::schema;
    static const auto query =
        fmt::format("{}{}{}{}{}", text::wanted, text::relations, text::parts, text::others, text::facets);
    auto result = m_backend.query(query, {arrayOf(addresses, &Address::catalog), arrayOf(addresses, &Address::object),
                                          arrayOf(addresses, &Address::part), awaitedNames});
    Objects objects;
    for (auto& row : result.rows) {
        auto object = objectOf(row);
        objects[object.address].push_back(std::move(object));
    }
    return objects;
}

std::set<Address> Reader::ownAmong(const std::set<Address>& changed, const Picture& before, const Versions& now)
{
    std::set<std::string> writers;
    for (const auto& address : changed) {
        writers.merge(writersOf(address, before.versions, now));
    }
    std::set<std::string> ownWriters;
    const auto candidates = sql::textArray({writers.begin(), writers.end()});
    for (const auto& row : m_backend.query(embedded::schema::ownWriters, {candidates}).rows) {
        ownWriters.insert(row[0].value_or(""));
    }
    std::set<Address> locks;
    for (const auto& row : m_backend.query(embedded::schema::ownLocks).rows) {
        locks.insert({oidOf(row[0]), oidOf(row[1])});
    }

    // A row that is gone names no writer. The lock on its object, its relation or its catalog tells instead.
    const auto isLocked = [&](const Address& address) {
        const auto known = before.objects.find(address);
        return locks.contains({address.catalog, address.object}) ||
               locks.contains({relationCatalog, address.catalog}) ||
               (known != before.objects.end() && locks.contains({relationCatalog, known->second.front().relation}));
    };
    std::set<Address> own;
    for (const auto& address : changed) {
        const auto itsWriters = writersOf(address, before.versions, now);
        const auto isOwn = [&](const std::string& writer) { return ownWriters.contains(writer); };
        if (std::ranges::any_of(itsWriters, isOwn) || (itsWriters.empty() && isLocked(address))) {
            own.insert(address);
        }
    }
    return own;
}

std::set<Address> changedAddresses(const Versions& before, const Versions& after)
{
    std::set<Address> changed;
    for (const auto& [address, rows] : after) {
        if (const auto earlier = before.find(address); earlier == before.end() || earlier->second != rows) {
            changed.insert(address);
        }
    }
    for (const auto& entry : before) {
        if (!after.contains(entry.first)) {
            changed.insert(entry.first);
        }
    }
    return changed;
}

} // namespace countersign::schema
