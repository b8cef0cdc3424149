#pragma once

#include "postgres/Connection.h"
#include "postgres/ScratchServer.h"
#include "support/Gate.h"

namespace countersign::test {

/// A fresh database in the shape of a new hosted Supabase project, made by the files of tests/corpus/supabase and
/// dropped at the end of this object's life. The projects of a process share one PostgreSQL 17 server on loopback.
class SupabaseProject {
public:
    SupabaseProject();
    SupabaseProject(const SupabaseProject&) = delete;
    SupabaseProject& operator=(const SupabaseProject&) = delete;
    ~SupabaseProject();

    /// The folder of PostgreSQL 17's programs, which a twin needs too. Throws if tests/run has not installed them.
    static std::filesystem::path programs();
    static postgres::ScratchServer& server();
    /// `options` with a twin of the right version.
    static GateOptions withTwin(GateOptions options = {});

    [[nodiscard]] const std::string& name() const { return m_name; }

    /// Logs in as `postgres`, whose password is "postgres" and who is no superuser.
    [[nodiscard]] std::string url() const;
    /// Logs in as `supabase_admin`.
    [[nodiscard]] std::string superuserUrl() const;
    [[nodiscard]] postgres::Connection connect() const { return postgres::Connection(url()); }

    /// Runs any number of statements as `postgres`, on a connection of their own.
    void execute(std::string_view sql) const;
    /// As execute, and returns the first value of the last result. NULL reads "NULL".
    [[nodiscard]] std::string value(std::string_view sql) const;

private:
    std::string m_name;
};

} // namespace countersign::test
