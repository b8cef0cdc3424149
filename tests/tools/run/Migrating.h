#pragma once

#include "os/Files.h"
#include "support/Gate.h"
#include "support/Postgres.h"

namespace countersign::test {

/// A small database with a real gate in front of it, for tests of `countersign run`.
struct Migrating {
    explicit Migrating(Gate::Options options = {})
        : gate(prepared(), withTwin(std::move(options)))
    {
    }

    void write(const std::filesystem::path& file, std::string_view text) const
    {
        std::filesystem::create_directories((gate.folder() / file).parent_path());
        os::writeFile(gate.folder() / file, text);
    }

    /// `countersign run`, in the gate's folder, with no tool calling home.
    [[nodiscard]] os::Command run(const std::vector<std::string>& tool) const
    {
        auto command = gate.command({"run", "--reason", "As the ticket asks", "--"});
        command.arguments.insert(command.arguments.end(), tool.begin(), tool.end());
        command.environment["NODE_PATH"] = sourcePath("build/node/node_modules").string();
        command.environment["HOME"] = gate.folder().string();
        command.environment["DO_NOT_TRACK"] = "1";
        command.environment["SUPABASE_TELEMETRY_DISABLED"] = "1";
        command.environment["SUPABASE_NO_UPDATE_NOTIFIER"] = "1";
        return command;
    }

    [[nodiscard]] std::size_t requests() const { return gate.connect().history().requests.size(); }

    Database database{Database::Content::Empty};
    Gate gate;

private:
    [[nodiscard]] std::string prepared() const
    {
        database.execute("create table items (id int primary key, name text);"
                         "insert into items select n, 'item' from generate_series(1, 10) n");
        return database.url();
    }

    static Gate::Options withTwin(Gate::Options options)
    {
        options.hasTwin = true;
        return options;
    }
};

} // namespace countersign::test
