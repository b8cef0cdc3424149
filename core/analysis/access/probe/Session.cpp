#include "access/probe/Session.h"

#include "embedded/probe.h"
#include "postgres/Savepoint.h"
#include "sql/Quoting.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace countersign::access {
namespace {

std::vector<Record> recordsIn(const postgres::Value& array)
{
    std::vector<Record> records;
    if (array) {
        for (const auto& text : nlohmann::json::parse(*array)) {
            records.push_back(parseRecord(text.get_ref<const std::string&>()));
        }
    }
    std::ranges::sort(records);
    return records;
}

Effect effectOf(const postgres::Row& row)
{
    using enum Effect::Kind;
    static const std::map<std::string, Effect::Kind> kinds{
        {"done", Done}, {"nothing", Nothing}, {"constrained", Constrained}, {"invalid", Invalid}, {"refused", Refused}};
    Effect effect{kinds.at(*row[0]), row[1].value_or(""), row[2].value_or(""), recordsIn(row[3]), recordsIn(row[4])};
    effect.nullColumn = row[5].value_or("");
    effect.isInTrigger = row[6] == "t";
    // Running out of memory or disk on the twin says nothing about access.
    if (effect.sqlState.starts_with("53") || effect.sqlState.starts_with("58")) {
        throw postgres::QueryError(effect.sqlState, effect.error);
    }
    if (effect.kind == Nothing && !(effect.gone.empty() && effect.added.empty())) {
        effect.kind = Done;
    }
    return effect;
}

/// A line break would end the comment, and make SQL of the rest.
std::string commentOf(std::string_view text)
{
    std::string comment = "-- ";
    for (const char letter : text) {
        const bool isSpace = static_cast<unsigned char>(letter) <= ' ';
        if (!isSpace || comment.back() != ' ') {
            comment += isSpace ? ' ' : letter;
        }
    }
    return comment + '\n';
}

} // namespace

postgres::Connection connectAsOwner(const twin::Clone& clone)
{
    auto connection = clone.connect();
    connection.executeScript(
        "RESET ALL; SET ROLE NONE; SET row_security = on; SET standard_conforming_strings = on; "
        "SET TimeZone = 'UTC'; SET DateStyle = 'ISO, MDY'; SET default_transaction_read_only = off");
    return connection;
}

Session::Session(const twin::Clone& clone)
    : m_connection(connectAsOwner(clone))
{
    m_connection.executeScript(
        fmt::format("BEGIN; SET LOCAL session_replication_role = replica; {}; COMMIT; BEGIN", embedded::probe::driver));
}

void Session::become(const Actor& actor)
{
    m_role = actor.persona->role;
    m_connection.executeScript("ROLLBACK; BEGIN; SET CONSTRAINTS ALL IMMEDIATE");
    for (const auto& [name, value] : actor.settings) {
        m_connection.query("SELECT pg_catalog.set_config($1, $2, true)", {name, value});
    }
}

postgres::Result Session::ask(const std::string& sql, const std::vector<postgres::Value>& parameters)
{
    const postgres::Savepoint scope(m_connection);
    return m_connection.query(sql, parameters);
}

std::vector<Effect> Session::read(const std::vector<Attempt>& attempts)
{
    return write(attempts, std::nullopt, true);
}

std::vector<Effect> Session::write(const std::vector<Attempt>& attempts, const postgres::Value& snapshot,
                                   bool trustsCount)
{
    std::vector<Effect> effects;
    if (attempts.empty()) {
        return effects;
    }
    auto list = nlohmann::json::array();
    for (const auto& attempt : attempts) {
        auto& entry = list.emplace_back();
        entry["statement"] = attempt.statement;
        if (attempt.aim) {
            entry["aim"] = *attempt.aim;
        }
    }
    m_attemptCount += attempts.size();
    const auto result =
        ask("SELECT * FROM pg_temp.attempt($1, $2, $3, $4)", {m_role, snapshot, trustsCount ? "t" : "f", list.dump()});
    std::ranges::transform(result.rows, std::back_inserter(effects), effectOf);
    return effects;
}

std::string witnessOf(const Actor& actor, const std::vector<std::string>& remarks, const Attempt& attempt)
{
    auto text = commentOf(fmt::format("Who: {}{}{}", actor.persona->name, actor.me ? " " + *actor.me : "",
                                      actor.isPooled ? ", on a connection that another client has used" : ""));
    for (const auto& remark : remarks) {
        text += commentOf(remark);
    }
    text += "BEGIN;\n";
    for (const auto& [name, value] : actor.settings) {
        text += fmt::format("SELECT set_config({}, {}, true);\n", sql::quoteLiteral(name), sql::quoteLiteral(value));
    }
    if (attempt.aim) {
        text += commentOf("The cursor stands in for a statement with no WHERE, which no SELECT policy restrains.");
        text += fmt::format("DECLARE aimed CURSOR FOR {};\nMOVE aimed;\n", *attempt.aim);
    }
    return text + fmt::format("SET LOCAL ROLE {};\n{};\nROLLBACK;", sql::quoteIdentifier(actor.persona->role),
                              attempt.statement);
}

} // namespace countersign::access
