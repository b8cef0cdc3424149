#include "analysis/twin/Twinned.h"
#include "support/SupabaseProject.h"

namespace countersign::twin {

class PlatformTwinTest : public QObject {
    Q_OBJECT

    std::optional<test::SupabaseProject> m_project;
    std::optional<Twin> m_twin;

private slots:
    void initTestCase()
    {
        m_project.emplace().execute(R"(
            create table orders (id int primary key);
            create trigger announce after insert on orders for each row
                execute function supabase_functions.http_request('http://127.0.0.1:1', 'POST', '{}', '{}', '1000');
            create function has_key() returns boolean language sql return exists (select from vault.decrypted_secrets);
            create trigger welcome after insert on auth.users execute function storage.update_updated_at_column();
            create policy old on storage.objects using (false))");
        m_twin.emplace(Options{.targetUrl = m_project->url(), .programs = test::SupabaseProject::programs()});
    }

    void cleanupTestCase()
    {
        m_twin.reset();
        m_project.reset();
    }

    void onlyThePlatformsExtensionsAreMissing()
    {
        const auto clone = test::cloneOf(*m_twin);
        QStringList missing;
        for (const auto& lack : clone.missing()) {
            missing << QString::fromStdString(lack.hasStandIn ? lack.name : lack.describe());
        }
        missing.sort();
        QCOMPARE(missing.join(' '), "pg_cron pg_graphql pg_net supabase_vault");
    }

    void theLoginMayDoWhatThePlatformAllows()
    {
        auto clone = test::cloneOf(*m_twin);
        for (const auto* const sql : {
                 "create extension if not exists pg_net with schema extensions",
                 "create extension moddatetime schema extensions",
                 "create policy mine on storage.objects for select using (owner = auth.uid())",
                 "alter policy mine on storage.objects to authenticated",
                 "comment on policy mine on storage.objects is 'Own files'",
                 "do $$ begin drop policy old on storage.objects; end $$",
                 "drop trigger welcome on auth.users",
                 "create extension citext schema extensions",
                 "insert into orders values (1)",
             }) {
            VERIFY_OUTCOME(clone.apply(sql), "applied");
        }
        QCOMPARE(test::valueIn(clone, "select count(*) from supabase_functions.hooks"), "1");
        QCOMPARE(test::valueIn(clone, "select count(*) from net.http_request_queue"), "0");
        QCOMPARE(test::valueIn(clone, "select pg_has_role('supabase_storage_admin', 'member')"), "f");
    }

    void theLoginMayNotDoWhatThePlatformForbids()
    {
        auto clone = test::cloneOf(*m_twin);
        VERIFY_OUTCOME(clone.apply("create extension intagg"), "unknown 42501");
        for (const auto* const sql : {
                 "alter table storage.objects enable row level security",
                 "create index on auth.users (role)",
                 "comment on table storage.objects is 'on policy'",
                 "create policy open on storage.migrations using (true)",
             }) {
            VERIFY_OUTCOME(clone.apply(sql), "failed 42501 must be owner");
        }
        VERIFY_OUTCOME(clone.apply("set role countersign_twin_lender"), "unknown 42501");
        VERIFY_OUTCOME(clone.apply("set role authenticated"), "applied");
        VERIFY_OUTCOME(clone.apply("drop policy old on storage.objects"), "failed 42501 must be owner");
    }

    void whatAsksAStandInIsUnknown()
    {
        auto clone = test::cloneOf(*m_twin);
        VERIFY_OUTCOME(clone.apply("do $$ begin if has_key() then drop table orders; end if; end $$"),
                       "unknown .*supabase_vault.*stand-in");
        VERIFY_OUTCOME(clone.apply("select cron.schedule('* * * * *', 'drop table orders')"), "unknown .*pg_cron");
        VERIFY_OUTCOME(clone.apply("drop extension pg_graphql"), "unknown .*stand-in");
        VERIFY_OUTCOME(clone.apply("create table secrets (job text)"), "applied");
    }

    void aTableThatTheLoginCannotReadDoesNotHideItsNamesake()
    {
        const test::Database database(test::Database::Content::Empty);
        postgres::Connection(database.superuserUrl())
            .executeScript("create schema closed; create table closed.jobs ()");
        Twin twin({.targetUrl = database.url()});
        auto clone = test::cloneOf(twin);
        VERIFY_OUTCOME(clone.apply("create table public.jobs ()"), "applied");
        VERIFY_OUTCOME(clone.apply("drop table if exists closed.jobs"), "unknown .*closed.jobs");
    }

    void anotherVersionsProgramsAreRefusedWithWhatToInstall()
    {
        Twin twin({.targetUrl = m_project->url(), .programs = test::sourcePath("tests")});
        const auto note = std::get<Unavailable>(twin.clone({})).note;
        QVERIFY2(note.find("Install the package postgresql-17") != std::string::npos, note.c_str());
    }
};

COUNTERSIGN_TEST(PlatformTwinTest)

} // namespace countersign::twin

#include "PlatformTwinTest.moc"
