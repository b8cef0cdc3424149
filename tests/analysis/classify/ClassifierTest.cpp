#include "ClassifyingClient.h"
#include "support/Registry.h"

using namespace countersign;
using classify::Classification;
using model::StatementClass;
using Strings = std::vector<std::string>;

class ClassifierTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void explainsTheTrail();
    void qualifiesObjects();
    void describesTransactionControl();
    void reportsTheSettingsOfTheWall();
    void resolvesPreparedStatementsAndCursors();
    void readsBoundValuesOfSetConfig();
    void followsParameterTypes();
    void marksWhatRunsAlone();
    void asksForTheSearchPathOnlyWhenItMatters();
    void marksUnknownNames();
    void carriesOverOnlyWhatIsExecuted();
    void trustsVouchedFunctions();
    void judgesSettingsAndEncodings();
    void survivesTheDeepestTrees();

private:
    Classification of(const std::string& sql) { return m_client->classify(sql); }

    std::unique_ptr<test::Database> m_database;
    std::unique_ptr<test::ClassifyingClient> m_client;
};

namespace {

sql::Script scriptOf(const std::string& text)
{
    return std::get<sql::Script>(sql::parse(text));
}

} // namespace

void ClassifierTest::initTestCase()
{
    m_database = std::make_unique<test::Database>();
    m_database->execute("create procedure batch() language plpgsql as 'begin commit; end'");
    m_client = std::make_unique<test::ClassifyingClient>(m_database->url());
}

void ClassifierTest::explainsTheTrail()
{
    QCOMPARE(of("table private.job_report").reasons.at(0).c_str(),
             "`job_report` calls `job_count`, which calls `purge_jobs`, which deletes from `private.jobs`");
    QCOMPARE(of("insert into private.inbox values ('secret')").reasons,
             (Strings{"`inbox` has the rule `inbox_sweeps`, which deletes from `private.jobs`",
                      "It inserts into `private.inbox`"}));
    QCOMPARE(of("with gone as (delete from notes) insert into teams (name) values ('x')").classes,
             (std::set{StatementClass::Write, StatementClass::Destructive}));
}

void ClassifierTest::qualifiesObjects()
{
    QCOMPARE(of("delete from notes").objects, Strings{"public.notes"});
    QCOMPARE(of("create table \"Order\" (id int)").objects, Strings{"public.\"Order\""});
    QCOMPARE(of("drop table notes, private.jobs").objects, (Strings{"public.notes", "private.jobs"}));
    QCOMPARE(of("drop policy notes_read on notes").objects, Strings{"public.notes"});
    QCOMPARE(of("comment on column notes.body is 'x'").objects, Strings{"public.notes"});
    QCOMPARE(of("grant select on teams to anon").objects, Strings{"public.teams"});
    QCOMPARE(of("drop function auth.uid()").objects, Strings{"auth.uid"});
    QCOMPARE(of("drop schema private").objects, Strings{"private"});
}

void ClassifierTest::describesTransactionControl()
{
    using Kind = classify::TransactionControl::Kind;
    QCOMPARE(of("start transaction").control.kind, Kind::Begin);
    QVERIFY(!of("begin").control.readOnly.has_value());
    QCOMPARE(of("begin read only, read write").control.readOnly, std::optional(false));
    QCOMPARE(of("set transaction read only").control.readOnly, std::optional(true));
    QCOMPARE(of("set local transaction_read_only = 0").control.readOnly, std::optional(false));
    QCOMPARE(of("reset transaction_read_only").control.kind, Kind::Configure);
    QVERIFY(of("end and chain").control.chains);
    QCOMPARE(of("rollback to A").control.savepoint, std::string("a"));
}

void ClassifierTest::reportsTheSettingsOfTheWall()
{
    using classify::WallSetting;
    QCOMPARE(of("show transaction_read_only").wallSetting, WallSetting::ShowTransaction);
    QCOMPARE(of("set default_transaction_read_only to true").wallSetting, WallSetting::SetDefaultOn);
    QCOMPARE(of("set session characteristics as transaction read write").wallSetting, WallSetting::SetDefaultOff);
    QCOMPARE(of("set default_transaction_read_only to default").wallSetting, WallSetting::ResetDefault);
    QCOMPARE(of("discard all").wallSetting, WallSetting::ResetDefault);
    QCOMPARE(of("select private.legacy_mode()").settings, Strings{"standard_conforming_strings"});
    QCOMPARE(of("set time zone 'UTC'").settings, Strings{"timezone"});
}

void ClassifierTest::resolvesPreparedStatementsAndCursors()
{
    const Classification prepared = of("prepare tidy(bigint, text[]) as delete from notes where id = $1");
    QCOMPARE(prepared.statementClass, StatementClass::Read);
    QCOMPARE(prepared.nameChange->source->parameterTypes, (std::vector<postgres::Oid>{20, 1009}));
    QCOMPARE(of("execute tidy(1, null)").resolved->sql.c_str(), "delete from notes where id = $1");
    QCOMPARE(of("execute other").unknownPreparedStatement, std::optional<std::string>("other"));
    QVERIFY(of("declare c cursor with hold for table private.job_report").nameChange->outlivesTransaction);
    QCOMPARE(of("move 1 in c").statementClass, StatementClass::Opaque);
    QCOMPARE(of("close all").nameChange->kind, classify::NameChange::Kind::CloseAll);
}

void ClassifierTest::readsBoundValuesOfSetConfig()
{
    classify::Classifier classifier(m_client->context(false));
    const sql::Script script = scriptOf("select set_config('jit', $1, false); select set_config($1, $2, true)");
    const auto with = [&](std::optional<std::string_view> name, std::optional<std::string_view> value) {
        return classifier.inspect(script.statements()[1], {}, std::array{name, value});
    };
    QCOMPARE(classifier.inspect(script.statements()[0]).statementClass, StatementClass::Read);
    QCOMPARE(with("request.jwt.claims", std::nullopt).statementClass, StatementClass::Read);
    QVERIFY(!with("jit", "off").isReusable);
    QCOMPARE(with("client_encoding", "SJIS").statementClass, StatementClass::Schema);
    QCOMPARE(with(std::nullopt, "off").statementClass, StatementClass::Opaque);
}

void ClassifierTest::followsParameterTypes()
{
    const classify::Context context = m_client->context(false);
    const catalog::Type* label = context.snapshot->types({"private", "label"}, {}).at(0);
    QVERIFY(!classify::isHarmlessInput(label->oid, context));
    QVERIFY(!classify::isHarmlessInput(label->arrayType, context));
    QVERIFY(classify::isHarmlessInput(context.snapshot->types({"public", "team_role"}, {}).at(0)->oid, context));
    const sql::Script script = scriptOf("select $1");
    QCOMPARE(classify::Classifier(context).inspect(script.statements()[0], std::array{label->oid}).statementClass,
             StatementClass::Opaque);
    QVERIFY(of("select '{x}'::private.label[]").isUnsafeToDescribe);
    QVERIFY(!of("insert into private.tags values ('x')").isUnsafeToDescribe);
}

void ClassifierTest::marksWhatRunsAlone()
{
    for (const char* text : {"vacuum", "drop index concurrently notes_pkey", "reindex table concurrently notes",
                             "create database d", "call batch()", "do 'begin commit; end'",
                             "alter table private.events detach partition private.events_2025 concurrently"}) {
        QVERIFY2(of(text).runsAlone, text);
    }
    for (const char* text :
         {"analyze", "reindex table notes", "refresh materialized view concurrently private.job_totals"}) {
        QVERIFY2(!of(text).runsAlone, text);
    }
    QVERIFY(of("select pg_catalog.pg_export_snapshot()").exportsSnapshot);
    QVERIFY(!of("select pg_export_snapshot() from notes").exportsSnapshot);
    QVERIFY(of("copy teams from stdin").copiesFromClient);
}

void ClassifierTest::asksForTheSearchPathOnlyWhenItMatters()
{
    classify::Classifier classifier(m_client->context(false));
    const sql::Script script = scriptOf("select * from notes; insert into teams (name) values ('x'); table job_report");
    for (const std::size_t index : {0U, 1U}) {
        const Classification result = classifier.execute(script.statements()[index]);
        QVERIFY(!result.wantsSearchPath && result.isReusable && result.usesCatalog);
    }
    QVERIFY(classifier.inspect(script.statements()[2]).wantsSearchPath);
    QVERIFY(!of("select 1").usesCatalog);
}

void ClassifierTest::marksUnknownNames()
{
    for (const char* text : {"table missing", "select missing()", "select null::missing", "select 1 =!= 2"}) {
        QVERIFY2(of(text).hasUnknownNames, text);
    }
    QCOMPARE(of("delete from missing").statementClass, StatementClass::Destructive);
}

void ClassifierTest::carriesOverOnlyWhatIsExecuted()
{
    classify::Classifier classifier(m_client->context(false));
    const sql::Script script = scriptOf("create temp table t (id int); table t; commit");
    classifier.execute(script.statements()[2]);
    QCOMPARE(classifier.inspect(script.statements()[0]).catalogChange, classify::CatalogChange::Temporary);
    QVERIFY(classifier.isPristine());
    QVERIFY(classifier.inspect(script.statements()[1]).hasUnknownNames);
    classifier.execute(script.statements()[0]);
    QVERIFY(!classifier.isPristine());
    QVERIFY(!classifier.inspect(script.statements()[1]).hasUnknownNames);
    QCOMPARE(classifier.executeUnreadable("why").statementClass, StatementClass::Opaque);
}

void ClassifierTest::trustsVouchedFunctions()
{
    classify::Context context = m_client->context(false);
    context.trustedFunctions = {"private.job_count"};
    const sql::Script script = scriptOf("table private.dashboard");
    QCOMPARE(classify::Classifier(context).inspect(script.statements()[0]).statementClass, StatementClass::Read);
}

void ClassifierTest::judgesSettingsAndEncodings()
{
    QVERIFY(classify::isHarmlessSetting("DateStyle", "ISO, MDY"));
    QVERIFY(classify::isHarmlessSetting("client_encoding", "'utf-8'"));
    QVERIFY(!classify::isHarmlessSetting("default_transaction_read_only", "off"));
    QVERIFY(!classify::isHarmlessSetting("session_preload_libraries", "x"));
    QVERIFY(!classify::isHarmlessSetting("client_encoding=SJIS.", ""));
    QVERIFY(!classify::isHarmlessSetting("pg-stat-statements.track", "none"));
    for (const char* encoding : {"SJIS", "win932", "Windows-950", "GBK", "GB18030", "UHC", "JOHAB", "BIG5", ""}) {
        QVERIFY2(!classify::isAsciiSafeEncoding(encoding), encoding);
    }
}

void ClassifierTest::survivesTheDeepestTrees()
{
    std::string text = "select private.job_count()";
    for (std::size_t arm = 0; arm < sql::maximumDepth - 20; ++arm) {
        text += " union select 1";
    }
    QCOMPARE(of(text).statementClass, StatementClass::Opaque);
}

COUNTERSIGN_TEST(ClassifierTest)
#include "ClassifierTest.moc"
