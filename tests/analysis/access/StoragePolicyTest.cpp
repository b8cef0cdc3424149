#include "access/Check.h"
#include "access/draft/Draft.h"
#include "os/Files.h"
#include "os/TemporaryDirectory.h"
#include "sql/Parser.h"
#include "support/Registry.h"
#include "support/SupabaseProject.h"

#include <fmt/format.h>

#include <array>

using namespace countersign;

namespace {

constexpr auto storagePersonas = R"(
[personas.visitor]
role = "anon"
claims = { role = "anon" }
[personas.member]
role = "authenticated"
identity = "auth.users.id"
claims = { role = "authenticated", sub = ":me" }
)";

/// As in "leak member select storage.objects", each followed by its message.
QString storageFindingsOf(const model::Access& access)
{
    constexpr std::array kinds{"leak", "lockout", "gap"};
    constexpr std::array operations{"select", "insert", "update", "delete", "execute"};
    std::string lines;
    for (const auto& finding : access.findings) {
        if (finding.kind != model::FindingKind::Advice) {
            lines += fmt::format("{} {} {} {}: {}\n", kinds.at(static_cast<std::size_t>(finding.kind)),
                                 finding.persona.value_or("-"),
                                 finding.operation ? operations.at(static_cast<std::size_t>(*finding.operation)) : "-",
                                 finding.relation.value_or("-"), finding.message);
        }
    }
    return QString::fromStdString(lines);
}

} // namespace

class StoragePolicyTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void cleanupTestCase();
    void getsItsVerdict_data();
    void getsItsVerdict();
    void witnessOfDeleteGetsPastTheGuard();
    void newProjectHasNothingToReport();
    void baselineYieldsToStatedRules();
    void openingAStandInsFunctionIsAGap();
    void neitherBaselineNorStandInVouchesForAFunction();
    void aNewWebhookIsAGap();
    void draftsOnlyWhatTheProjectOpened();

private:
    access::RulesFile rulesWith(const std::string& sections) const;
    model::Access check(const std::string& script, const std::string& sections) const;

    os::TemporaryDirectory m_folder{"countersign-storage"};
    std::unique_ptr<test::SupabaseProject> m_project;
    std::unique_ptr<twin::Twin> m_twin;
};

void StoragePolicyTest::initTestCase()
{
    m_project = std::make_unique<test::SupabaseProject>();
    m_project->execute(R"(
        create schema private;
        create table private.teams (id bigint primary key);
        create table private.members (team_id bigint references private.teams, user_id uuid references auth.users,
                                      primary key (team_id, user_id));
        create function private.my_teams() returns setof bigint language sql stable security definer
            set search_path = '' as 'select team_id from private.members where user_id = auth.uid()')");
    m_twin = std::make_unique<twin::Twin>(
        twin::Options{.targetUrl = m_project->url(), .programs = test::SupabaseProject::programs()});
}

void StoragePolicyTest::cleanupTestCase()
{
    m_twin.reset();
    m_project.reset();
}

access::RulesFile StoragePolicyTest::rulesWith(const std::string& sections) const
{
    os::writeFile(m_folder.path() / "access.toml", storagePersonas + sections);
    return access::readRulesFile(m_folder.path() / "access.toml");
}

model::Access StoragePolicyTest::check(const std::string& script, const std::string& sections) const
{
    const auto apply = [&](twin::Clone& clone) -> std::optional<std::string> {
        // With every owner's rights, so that the verdicts do not rest on what the platform allows the login.
        clone.backend().query("set role none");
        const auto parsed = sql::parse(script);
        for (const auto& statement : std::get<sql::Script>(parsed).statements()) {
            if (const auto outcome = clone.apply(statement.text()); !outcome.isApplied()) {
                return "The change failed: " + outcome.message + ".";
            }
        }
        return std::nullopt;
    };
    return access::checkChange({.apply = apply}, rulesWith(sections), *m_twin);
}

void StoragePolicyTest::getsItsVerdict_data()
{
    QTest::addColumn<QString>("policy");
    QTest::addColumn<QString>("rule");
    QTest::addColumn<QString>("finding");
    const auto row = [](const char* name, const QString& policy, const QString& operation, const QString& rule,
                        const QString& finding = {}) {
        QTest::newRow(name) << "for " + operation + " to authenticated " + policy
                            << QString("member.%1 = \"%2\"").arg(operation, rule)
                            << (finding.isEmpty() ? finding : finding + " member " + operation + " storage.objects");
    };
    const QString ownFolder = "(storage.foldername(name))[1] = (select auth.uid())::text";
    const QString own = "(bucket_id = 'avatars' and " + ownFolder + ")";
    const QString bucketOnly = "(bucket_id = 'avatars')";
    const QString meant = "bucket_id = 'avatars' and name like :me::text || '/%'";

    row("select", "using " + own, "select", meant);
    row("select of the whole bucket", "using " + bucketOnly, "select", meant, "leak");
    row("select in any bucket", "using (" + ownFolder + ")", "select", meant, "leak");
    row("select by the id anywhere", "using (bucket_id = 'avatars' and strpos(name, auth.uid()::text || '/') > 0)",
        "select", meant, "leak");
    row("select by owner, not folder", "using (bucket_id = 'avatars' and owner = auth.uid())", "select", meant, "leak");
    // The bucket that was meant stays closed, but that lockout is older than the change.
    row("select in a misspelt bucket", "using (bucket_id = 'avatar' and " + ownFolder + ")", "select", meant, "leak");
    row("insert", "with check " + own, "insert", meant);
    row("insert into any folder", "with check " + bucketOnly, "insert", meant, "leak");
    row("update", "using " + own, "update", meant);
    row("update into another's folder", "using " + own + " with check " + bucketOnly, "update", meant, "leak");
    row("delete", "using " + own, "delete", meant);
    row("delete of another's file", "using " + bucketOnly, "delete", meant, "leak");
    row("owner", "using (bucket_id = 'docs' and owner_id = auth.uid()::text)", "select",
        "bucket_id = 'docs' and owner_id = :me::text");
    row("folder and ending",
        "with check (bucket_id = 'docs' and (storage.foldername(name))[1] = 'private' "
        "and (storage.foldername(name))[2] = auth.uid()::text and storage.extension(name) = 'png')",
        "insert", "bucket_id = 'docs' and name like 'private/' || :me::text || '/%.png'");
    const QString ofTeam = "bucket_id = 'teams' and split_part(name, '/', 1) in "
                           "(select team_id::text from private.members where user_id = :me) and name like '%/%'";
    row("team folders",
        "using (bucket_id = 'teams' and (storage.foldername(name))[1] in (select private.my_teams()::text))", "select",
        ofTeam);
    row("any team's folders", "using (bucket_id = 'teams' and exists (select from private.my_teams()))", "select",
        ofTeam, "leak");
}

void StoragePolicyTest::getsItsVerdict()
{
    QFETCH(QString, policy);
    QFETCH(QString, rule);
    QFETCH(QString, finding);
    const auto access = check("create policy files on storage.objects " + policy.toStdString(),
                              "[tables.\"storage.objects\"]\n" + rule.toStdString());
    const auto found = storageFindingsOf(access);
    QVERIFY2(finding.isEmpty() ? found.isEmpty() : found.contains(finding), qPrintable(found));
    QCOMPARE(access.verdict, finding.isEmpty() ? model::Verdict::Holds : model::Verdict::Violated);
    // With no policy, all that a rule grants was a lockout already. A right policy must end that too.
    QVERIFY(!finding.isEmpty() || access.priorFindings.empty());
}

void StoragePolicyTest::witnessOfDeleteGetsPastTheGuard()
{
    const auto access =
        check("create policy files on storage.objects for delete to anon using (true)", "[tables.\"storage.objects\"]");
    QVERIFY2(storageFindingsOf(access).startsWith("leak visitor delete"), qPrintable(storageFindingsOf(access)));
    QVERIFY(QString::fromStdString(access.findings.front().witness.value())
                .contains("'storage.allow_delete_query', 'true'"));
}

void StoragePolicyTest::newProjectHasNothingToReport()
{
    const auto access = access::checkTarget(rulesWith(""), *m_twin);
    QCOMPARE(storageFindingsOf(access), "");
    QCOMPARE(access.verdict, model::Verdict::Holds);
    for (const auto& advice : access.findings) {
        QVERIFY2(advice.relation.value_or("").starts_with("private."), advice.message.c_str());
    }
}

void StoragePolicyTest::baselineYieldsToStatedRules()
{
    const std::string uploads =
        "create policy everyone on storage.s3_multipart_uploads for select to anon using (true)";
    const auto found = storageFindingsOf(check(uploads, ""));
    QVERIFY2(found.startsWith("leak visitor select storage.s3_multipart_uploads"), qPrintable(found));
    QCOMPARE(storageFindingsOf(check(uploads, "[tables.\"storage.s3_multipart_uploads\"]\nvisitor.select = true")), "");

    const auto unruled = check("create policy files on storage.objects for select to anon using (true)", "");
    QCOMPARE(unruled.verdict, model::Verdict::Unknown);
    QCOMPARE(unruled.offers.at(0).relation, "storage.objects");
}

void StoragePolicyTest::openingAStandInsFunctionIsAGap()
{
    const auto found = storageFindingsOf(
        check("grant usage on schema vault to anon; grant execute on function vault.update_secret to anon", ""));
    QVERIFY2(found.contains("vault.update_secret runs with its owner's rights"), qPrintable(found));
}

void StoragePolicyTest::neitherBaselineNorStandInVouchesForAFunction()
{
    const std::string greeting = "create or replace function public.greeting() returns text language sql "
                                 "security definer set search_path = '' as ";
    m_project->execute(greeting + R"($$ select 'hello' $$;
        create function greet() returns trigger language plpgsql as 'begin perform public.greeting(); return new; end';
        create trigger greet after insert on auth.users for each row execute function greet())");
    const auto standing = storageFindingsOf(access::checkTarget(rulesWith(""), *m_twin));
    const auto sending =
        storageFindingsOf(check(greeting + "$$ select 'hello' from net.http_get('http://127.0.0.1:1') $$", ""));
    m_project->execute("drop function greet, greeting cascade");

    QVERIFY2(standing.contains("public.greeting runs with its owner's rights"), qPrintable(standing));
    QVERIFY2(sending.contains("could not be compared"), qPrintable(sending));
}

void StoragePolicyTest::aNewWebhookIsAGap()
{
    const std::string table = "create table public.votes (id bigint primary key);"
                              "revoke all on public.votes from anon, authenticated;"
                              "grant insert on public.votes to authenticated;";
    const std::string rule = "[tables.\"public.votes\"]\nmember.insert = true\n";
    QCOMPARE(storageFindingsOf(check(table, rule)), QString());
    const auto found = storageFindingsOf(
        check(table + "create trigger announce after insert on public.votes for each row execute function "
                      "supabase_functions.http_request('http://127.0.0.1:1', 'POST', '{}', '{}', '1000')",
              rule));
    QVERIFY2(found.contains("hands work to net.http_"), qPrintable(found));
}

void StoragePolicyTest::draftsOnlyWhatTheProjectOpened()
{
    const test::SupabaseProject project;
    auto connection = project.connect();
    const auto drafted = [&] { return std::get<access::Rules>(access::parseRules(access::draftRules(connection))); };
    QCOMPARE(drafted().personas.size(), 2U);
    QVERIFY2(drafted().unconfirmed.empty(), access::draftRules(connection).c_str());

    project.execute("create policy files on storage.objects for select to authenticated using (owner = auth.uid())");
    QCOMPARE(drafted().unconfirmed, (std::set<access::Name>{{"storage", "objects"}}));
}

COUNTERSIGN_TEST(StoragePolicyTest)
#include "StoragePolicyTest.moc"
