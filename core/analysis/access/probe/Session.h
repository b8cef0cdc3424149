#pragma once

#include "access/probe/Record.h"
#include "access/rules/Placeholders.h"
#include "twin/Clone.h"

namespace countersign::access {

/// One person of a persona, in one kind of session.
struct Actor {
    const Persona* persona = nullptr;
    Person person;
    /// The value of the identity.
    postgres::Value me;
    std::map<std::string, std::string> settings;
    /// On a pooled connection, a setting that an earlier client made reads as empty, no longer as NULL.
    bool isPooled = false;
};

struct Attempt {
    std::string statement;
    /// A query for the row that `WHERE CURRENT OF aimed` means.
    std::optional<std::string> aim;
};

struct Effect {
    enum class Kind {
        Done,
        /// It ran, and reached no row.
        Nothing,
        /// It got past privileges and row security, and then broke a constraint.
        Constrained,
        /// Its values failed before row security was asked.
        Invalid,
        Refused,
    };

    Kind kind = Kind::Nothing;
    std::string sqlState;
    std::string error;
    /// How the relation differed afterwards. What a query returned is in `added`.
    std::vector<Record> gone;
    std::vector<Record> added;
    /// Of a broken constraint: the column that may not be NULL, and whether a trigger's own code broke it.
    std::string nullColumn;
    bool isInTrigger = false;

    [[nodiscard]] bool gotThrough() const { return kind == Kind::Done || kind == Kind::Constrained; }
};

/// A new connection to the clone with every owner's rights, and nothing of the agent's session.
postgres::Connection connectAsOwner(const twin::Clone& clone);

/// The connection of one persona, on which no other has left a setting. Nothing that it does is kept.
class Session {
public:
    explicit Session(const twin::Clone& clone);

    /// Takes on the actor's settings, in place of the last one's.
    void become(const Actor& actor);

    /// Runs a query with the actor's settings, and with every row visible.
    postgres::Result ask(const std::string& sql, const std::vector<postgres::Value>& parameters = {});

    /// Runs queries as the actor. Each must give one array of rows in their text form.
    std::vector<Effect> read(const std::vector<Attempt>& attempts);

    /// Runs statements as the actor, and undoes each. `snapshot` is such a query for the whole relation. With
    /// `trustsCount`, a statement that reports no row has changed none.
    std::vector<Effect> write(const std::vector<Attempt>& attempts, const postgres::Value& snapshot, bool trustsCount);

    [[nodiscard]] std::size_t attemptCount() const { return m_attemptCount; }

private:
    postgres::Connection m_connection;
    std::string m_role;
    std::size_t m_attemptCount = 0;
};

/// SQL that repeats an attempt, under comments: who made it, and then `remarks`.
std::string witnessOf(const Actor& actor, const std::vector<std::string>& remarks, const Attempt& attempt);

} // namespace countersign::access
