#pragma once

#include "gate/support/WireClient.h"
#include "support/Gate.h"
#include "support/Postgres.h"
#include "support/Registry.h"

namespace countersign::test {

/// A fresh copy of the corpus's database, a real gate in front of it, and one agent's connection.
struct Gated {
    explicit Gated(const Gate::Options& options = {}, std::string_view setUp = "select")
        : gate(prepared(setUp), options)
    {
    }

    /// Approves what the client has just sent, and returns the replies.
    std::string approve(std::optional<std::int64_t> maxRows = std::nullopt, std::string_view lastTypes = "Z")
    {
        held = gate.nextPending();
        gate.approve(held, maxRows);
        return client.receive(lastTypes);
    }

    std::string approve(std::string_view sql, std::optional<std::int64_t> maxRows = std::nullopt)
    {
        client.send({wire::Query{sql}});
        return approve(maxRows);
    }

    std::string reject()
    {
        held = gate.nextPending();
        gate.reject(held);
        return client.receive();
    }

    [[nodiscard]] model::Outcome outcome(model::RequestState state) const
    {
        return gate.awaitState(held.id, state).outcome.value();
    }

    [[nodiscard]] std::string count(const std::string& rows) const
    {
        return database.value("select count(*) from " + rows);
    }

    Database database;
    Gate gate;
    WireClient client{gate.url()};
    /// The last request that was decided here.
    HeldRequest held;

private:
    [[nodiscard]] std::string prepared(std::string_view setUp) const
    {
        database.execute(setUp);
        return database.url();
    }
};

} // namespace countersign::test

/// Compares two texts, and shows both whole if they differ.
#define COMPARE_TEXT(actual, expected)                                                                                 \
    QCOMPARE(QString::fromStdString(std::string(actual)), QString::fromStdString(std::string(expected)))
