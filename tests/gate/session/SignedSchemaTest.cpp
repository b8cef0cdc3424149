#include "gate/support/Gated.h"

namespace countersign::test {

class SignedSchemaTest : public QObject {
    Q_OBJECT

    /// The twin has no notes.
    static std::string onlyOnTheTarget(const std::string& deed)
    {
        return "do $$ begin if exists (select from notes) then " + deed + "; end if; end $$";
    }

    [[nodiscard]] std::string catalogDigest() const
    {
        return m_gated->database.value(
            "select md5((select array_agg((oid, relacl, relrowsecurity) order by oid)"
            " from pg_class)::text || (select array_agg(p order by oid) from pg_policy p)::text)");
    }

    std::optional<Gated> m_gated;

private slots:
    void initTestCase()
    {
        // From PostgreSQL 16 on, CREATEROLE does not reach the roles that someone else has made.
        m_gated.emplace(Gate::Options{.hasTwin = true},
                        "create role signed_worker;"
                        "create table graded (grade varchar check (grade in ('a', 'b')), score int);"
                        "create table tallied (n int);"
                        "create policy good on graded using (grade in ('a', 'b') and score between 1 and 5)");
    }

    void cleanupTestCase() { m_gated.reset(); }

    void anotherChangeIsRolledBack_data()
    {
        QTest::addColumn<QString>("sql");
        QTest::addColumn<QString>("object");
        const auto row = [](const char* name, const std::string& sql, const char* object) {
            QTest::newRow(name) << QString::fromStdString(sql) << object;
        };
        const auto grant = onlyOnTheTarget("grant select on private.jobs to anon");
        row("grant", grant, "to anon on private.jobs");
        row("drop", onlyOnTheTarget("drop policy comments_read on comments"), "comments_read on public.comments");
        row("policy",
            "alter policy comments_read on comments using (false);" +
                onlyOnTheTarget("alter policy comments_read on comments using (true)"),
            "comments_read on public.comments");
        row("left out",
            "alter table graded enable row level security;" +
                onlyOnTheTarget("alter table graded disable row level security"),
            "row security on public.graded");
        row("own commit", "begin;" + grant + "; commit; revoke select on private.jobs from anon",
            "to anon on private.jobs");
        row("another definition at its own commit",
            "begin; do $$ begin execute format('create policy wide on notes for select using (%s)',"
            " exists (select from notes)::text); end $$; commit; comment on table notes is 'x'",
            "wide on public.notes");
        row("beside an unrehearsed statement", grant + "; alter role signed_worker set statement_timeout = '8s'",
            "to anon on private.jobs");
        row("failure that does not happen",
            "do $$ begin if pg_relation_size('notes') > 0 then grant select on private.jobs to anon;"
            " else drop table missing; end if; end $$",
            "approved as failing");
        row("date beside the clock",
            "alter table graded add at timestamptz default now(), add since timestamptz default 'now',"
            " add until date default '2001-01-01';" +
                onlyOnTheTarget("alter table graded alter until set default '2999-01-01'"),
            "until on public.graded");
        row("database",
            onlyOnTheTarget("execute format('grant create on database %I to anon', current_database())") +
                "; alter table graded add database text",
            "to anon on");
        row("truncation", onlyOnTheTarget("truncate private.events"), "restarted private.events");
        row("rewrite", onlyOnTheTarget("alter table tallied alter n type int using n + 1"), "restarted public.tallied");
        row("restart", onlyOnTheTarget("alter sequence private.invoice_numbers restart"), "private.invoice_numbers");
        row("password", onlyOnTheTarget("alter role signed_worker password 'x'"), "its password");
        row("behind a rollback", "begin;" + grant + "; savepoint s; create table x (); rollback to s; commit",
            "to anon on private.jobs");
    }

    void anotherChangeIsRolledBack()
    {
        QFETCH(QString, sql);
        QFETCH(QString, object);
        const auto before = catalogDigest();
        const auto replies = m_gated->approve(sql.toStdString());
        m_gated->client.query("commit");
        QVERIFY(m_gated->held.request.evidence.impact.terms);
        QVERIFY2(replies.find("E(40001)") != std::string::npos, replies.c_str());
        const auto detail = m_gated->outcome(model::RequestState::Failed).detail;
        QVERIFY2(detail.find(object.toStdString()) != std::string::npos, detail.c_str());
        COMPARE_TEXT(catalogDigest(), before);
    }

    void theSignedChangeStands_data()
    {
        QTest::addColumn<QString>("sql");
        for (const auto* sql : {
                 "create table made (id serial primary key, at timestamptz default 'now', team int references teams);"
                 "alter table made enable row level security; create policy own on made to anon using (id > 0);"
                 "grant select (id) on made to anon; comment on table made is 'New'",
                 "alter table made rename to kept; alter table kept alter team type bigint; create index on kept (at)",
                 "alter policy good on graded to anon; alter table graded add remark text",
                 "begin; create view seen as select id from notes; commit; alter view seen set (security_invoker)",
                 "create function one() returns int return 1; revoke all on function one from public",
                 "create table private.events_2030 partition of private.events"
                 " for values from ('2030-01-01Z') to ('2031-01-01Z')",
                 "create extension citext",
                 "begin; create table stage (a int); commit; begin; alter table notes add w int; drop table stage; "
                 "commit",
                 "alter sequence private.invoice_numbers restart",
                 "create role signed_reader; grant select on kept to signed_reader",
                 "revoke select on kept from signed_reader; drop role signed_reader",
                 "truncate private.tags; refresh materialized view private.job_totals; analyze notes",
                 "truncate kept restart identity",
                 "drop table comments cascade",
             }) {
            QTest::newRow(sql) << sql;
        }
    }

    void theSignedChangeStands()
    {
        QFETCH(QString, sql);
        m_gated->approve(sql.toStdString());
        const auto& impact = m_gated->held.request.evidence.impact;
        QVERIFY2(impact.isRehearsed, impact.notes.empty() ? "" : impact.notes.back().c_str());
        COMPARE_TEXT(impact.failure.value_or(model::RehearsalFailure()).message, "");
        COMPARE_TEXT(m_gated->outcome(model::RequestState::Succeeded).detail, "");
    }

    void whatOnlyAStageHoldsIsNoted()
    {
        m_gated->approve("begin; create table passing (); commit; drop table passing");
        QVERIFY(m_gated->held.request.evidence.impact.notes.back().ends_with("the table public.passing."));
        COMPARE_TEXT(m_gated->outcome(model::RequestState::Succeeded).detail, "");
    }

    void whatTheTwinCannotRunStands()
    {
        m_gated->approve("alter role signed_worker set statement_timeout = '8s'; create table beside ();"
                         "alter role signed_worker password 'x'; alter database \"" +
                         m_gated->database.value("select current_database()") + "\" set work_mem = '5MB'");
        QVERIFY(m_gated->held.request.evidence.impact.terms);
        COMPARE_TEXT(m_gated->outcome(model::RequestState::Succeeded).detail, "");
    }

    void eachRequestOfATransactionAnswersForItsOwnChange()
    {
        m_gated->client.query("begin");
        COMPARE_TEXT(m_gated->approve("create table first (id int)"), "N(00000) C(CREATE TABLE) Z(T)");
        COMPARE_TEXT(m_gated->approve("insert into first values (1)"), "N(00000) C(INSERT 0 1) Z(T)");
        COMPARE_TEXT(m_gated->approve("alter table first add more int"), "N(00000) C(ALTER TABLE) Z(T)");
        COMPARE_TEXT(m_gated->client.query("commit"), "C(COMMIT) Z(I)");
        COMPARE_TEXT(m_gated->count("first"), "1");
    }
};

COUNTERSIGN_TEST(SignedSchemaTest)

} // namespace countersign::test

#include "SignedSchemaTest.moc"
