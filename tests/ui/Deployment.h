#pragma once

#include "Console.h"
#include "support/Gate.h"
#include "support/Postgres.h"
#include "support/Registry.h"

namespace countersign::test {

/// The real gate in front of a real database.
struct Deployment {
    Database database;
    Gate gate;

    explicit Deployment(const GateOptions& options = {})
        : gate(database.url(), options)
    {
    }

    /// psql, as the agent runs it.
    os::Command psql(const std::string& sql) const
    {
        return {.program = postgresProgram("psql"),
                .arguments = {"-X", "-At", "-v", "VERBOSITY=verbose", "-c", sql, gate.url()}};
    }

    /// How often the target's own log has this text.
    qsizetype timesLogged(const char* text) const { return QByteArray::fromStdString(database.log()).count(text); }
};

} // namespace countersign::test
