#include "Trial.h"
#include "support/Registry.h"
#include "support/SupabaseProject.h"

using namespace countersign;

class PublicBucketTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void cleanupTestCase() { m_project.reset(); }
    void isChangeOfAccess_data();
    void isChangeOfAccess();
    void privateBucketIsOrdinaryRow_data();
    void privateBucketIsOrdinaryRow();
    void triggerMayOpenAnyBucket();

private:
    std::unique_ptr<test::SupabaseProject> m_project;
};

void PublicBucketTest::initTestCase()
{
    m_project = std::make_unique<test::SupabaseProject>();
    m_project->execute(R"(
        insert into storage.buckets (id, name) values ('contracts', 'contracts'), ('scans', 'scans');
        insert into storage.objects (bucket_id, name) values ('contracts', 'a'), ('contracts', 'b'), ('scans', 'c');
        create view shelves as select id, name, public as is_open from storage.buckets;
        create function add_bucket() returns void language sql
            as $$ insert into storage.buckets (id, name, public) values ('x', 'x', true) $$)");
}

void PublicBucketTest::isChangeOfAccess_data()
{
    QTest::addColumn<QString>("script");
    QTest::addColumn<QString>("opened");
    const QString any = "a new bucket or any of contracts (2 files), scans (1 file)";
    const QString contracts = "the bucket contracts (2 files)";
    const QString insert = "insert into storage.buckets (id, name, public) ";

    QTest::newRow("update") << "update storage.buckets set public = true where id = 'contracts'" << contracts;
    QTest::newRow("update of a list")
        << "update storage.buckets b set public = 't' where b.id in ('contracts', 'scans')"
        << "the buckets contracts (2 files), scans (1 file)";
    QTest::newRow("update of all") << "update storage.buckets set (name, public) = (id, true)" << any;
    QTest::newRow("insert") << insert + "values ('a', 'a', false), ('logos', 'logos', true)"
                            << "the bucket logos (new)";
    QTest::newRow("insert of a query") << insert + "select 'a', 'a', true" << any;
    QTest::newRow("insert by position") << "insert into storage.buckets values ('a', 'a', null, null, null, true)"
                                        << any;
    QTest::newRow("insert of a spread row") << "insert into storage.buckets (id, name, public, avif_autodetection) "
                                               "values ((row('a', 'a')).*, true, false)"
                                            << any;
    QTest::newRow("upsert by name") << insert +
                                           "values ('a', 'scans', false) on conflict (name) do update set public = true"
                                    << any;
    QTest::newRow("upsert") << insert + "values ('contracts', 'c', false) on conflict (id) do update set public = true"
                            << contracts;
    QTest::newRow("upsert of excluded")
        << insert + "values ('contracts', 'c', true) on conflict (id) do update set public = excluded.public"
        << contracts;
    QTest::newRow("merge") << "merge into storage.buckets using (select 1) s on true "
                              "when matched then update set public = true"
                           << any;
    QTest::newRow("merge that inserts") << "merge into storage.buckets using (select 1) s on false "
                                           "when not matched then insert (id, name, public) values ('a', 'a', true)"
                                        << any;
    QTest::newRow("copy") << "copy storage.buckets (id, name, public) from stdin" << any;
    QTest::newRow("with") << "with made as (" + insert + "values ('a', 'a', true)) select 1"
                          << "the bucket a (new)";
    QTest::newRow("view") << "insert into shelves values ('a', 'a', true)" << any;
    QTest::newRow("function") << "select add_bucket()" << any;
    QTest::newRow("block") << "do $$ begin update storage.buckets set public = true; end $$" << any;
    QTest::newRow("prepared") << "prepare p as " + insert + "values ('a', 'a', $1); execute p(true)"
                              << "the bucket a (new)";
}

void PublicBucketTest::isChangeOfAccess()
{
    QFETCH(QString, script);
    QFETCH(QString, opened);
    test::Trial trial(m_project->connect());
    const auto subject = trial.subject(script.toStdString());
    const auto& found = subject.statements.back().classification;
    QCOMPARE(model::treatmentOf(found.statementClass, model::Mode::Write), model::Treatment::Hold);
    // No standing rule covers a statement with other effects.
    QVERIFY(found.hasOtherEffects);

    const auto access = trial.review(subject).access;
    QCOMPARE(access.verdict, model::Verdict::Unknown);
    QCOMPARE(QString::fromStdString(access.summary), "this may let everyone read the files of " + opened);
}

void PublicBucketTest::privateBucketIsOrdinaryRow_data()
{
    QTest::addColumn<QString>("script");
    QTest::newRow("default") << "insert into storage.buckets (id, name) values ('a', 'a')";
    QTest::newRow("false") << "insert into storage.buckets (id, name, public) values ('a', 'a', false) "
                              "on conflict (id) do update set public = excluded.public";
    QTest::newRow("closing") << "update storage.buckets set public = false";
    QTest::newRow("another column") << "update storage.buckets set file_size_limit = 1";
    QTest::newRow("copy") << "copy storage.buckets (id, name) from stdin";
}

void PublicBucketTest::privateBucketIsOrdinaryRow()
{
    QFETCH(QString, script);
    test::Trial trial(m_project->connect());
    const auto subject = trial.subject(script.toStdString());
    QVERIFY(!subject.statements.back().classification.hasOtherEffects);
    QCOMPARE(trial.review(subject).access.verdict, model::Verdict::Holds);
}

void PublicBucketTest::triggerMayOpenAnyBucket()
{
    test::Trial trial(m_project->connect(), R"(
        create function open_up() returns trigger language plpgsql as 'begin new.public := true; return new; end';
        create trigger open_up before insert on storage.buckets for each row execute function open_up())");
    const auto access = trial.review("insert into storage.buckets (id, name) values ('a', 'a')").access;
    QCOMPARE(access.verdict, model::Verdict::Unknown);
    QVERIFY(access.summary.starts_with("this may let everyone read"));
}

COUNTERSIGN_TEST(PublicBucketTest)
#include "PublicBucketTest.moc"
