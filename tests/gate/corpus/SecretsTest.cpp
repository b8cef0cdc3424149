#include "gate/clients/Clients.h"
#include "report/Headline.h"
#include "support/SupabaseProject.h"

namespace countersign::test {
namespace {

/// Every secret has this in it.
constexpr std::string_view secretWord = "xyzzy";

constexpr std::string_view plainSecrets = R"(
    create table accounts (id int primary key, name text, api_key text, hint text generated always as (left(api_key, 7)) stored);
    insert into accounts values (1, 'one', 'xyzzy-1'), (2, 'two', 'xyzzy-2');
    create table cards (id int, number text) partition by list (id);
    create table cards_1 partition of cards for values in (1);
    create table copies (id int, body text);
    create table guarded (id int);
    alter table guarded enable row level security;
    create policy by_key on guarded using (exists (select from accounts where api_key = current_setting('app.key')));
    create view keys as select api_key as k from accounts;
    create view whole as select to_jsonb(a) as j from accounts a;
    create view names as select id, name from accounts;
    create materialized view stored as select k from keys;
    create function first_key() returns text language plpgsql as $$ begin return (select api_key from accounts limit 1); end $$;
    create function atomic_key() returns text return (select max(api_key) from accounts);
    analyze accounts)";

Gate::Options listingSecrets(model::Mode mode)
{
    return {.mode = mode, .targetToml = "sensitive = ['public.accounts.api_key', 'public.cards.number']\n"};
}

/// Stops the gate, and names those of its files, the ledger and the log among them, that hold a secret.
std::string filesWithSecrets(Gate& gate)
{
    gate.stop();
    std::string names = gate.log().find(secretWord) == std::string::npos ? "" : "log ";
    for (const auto& entry : std::filesystem::recursive_directory_iterator(gate.folder())) {
        if (entry.is_regular_file() && os::readFile(entry.path()).find(secretWord) != std::string::npos) {
            names += entry.path().filename().string() + ' ';
        }
    }
    return std::filesystem::exists(gate.ledger()) ? names : "no ledger";
}

/// The review of a text, as the agent gets it.
std::string checked(WireClient& client, std::string_view sql)
{
    return client.value("select countersign.check($check$" + std::string(sql) + "$check$)");
}

/// Those that a read-only gate does not refuse, or whose review lacks the words or shows a secret.
std::string notHeldFor(std::string_view words, WireClient& client, std::initializer_list<std::string_view> texts)
{
    std::string faults;
    for (const auto text : texts) {
        const std::string replies = client.query(text);
        const std::string review = checked(client, text);
        if (replies != "E(25006) Z(I)" || review.find(words) == std::string::npos ||
            review.find(secretWord) != std::string::npos) {
            faults += std::string(text) + ": " + replies + '\n';
        }
    }
    return faults;
}

std::string notPassed(WireClient& client, std::initializer_list<std::string_view> texts)
{
    std::string faults;
    for (const auto text : texts) {
        const std::string replies = client.query(text);
        if (replies.find("E(") != std::string::npos || replies.find(secretWord) != std::string::npos) {
            faults += std::string(text) + ": " + replies + '\n';
        }
    }
    return faults;
}

void addSecrets(const SupabaseProject& project)
{
    postgres::Connection(project.superuserUrl())
        .executeScript("alter database " + project.name() + " set app.settings.jwt_secret = 'xyzzy-jwt'");
    project.execute(R"(
        select vault.create_secret('xyzzy-vault', 'service_key');
        insert into auth.users (id, email, encrypted_password) values (gen_random_uuid(), 'a@example.com', 'xyzzy-hash');
        create view jwt as select current_setting('app.settings.jwt_secret');
        create view tenant as select current_setting('app.tenant', true);
        create table teams (id int primary key);
        create table orders (id int, team int references teams))");
}

constexpr std::string_view webhookWithKey = R"(
    create trigger announce after insert on orders for each row execute function supabase_functions.http_request(
        'http://127.0.0.1/orders', 'POST', '{"Authorization": "Bearer xyzzy-service"}', '{}', '1000'))";

} // namespace

class SecretsTest : public QObject {
    Q_OBJECT

private slots:
    void everyWayToReadOneIsStopped()
    {
        Gated gated(listingSecrets(model::Mode::ReadOnly), plainSecrets);
        const auto missed = notHeldFor("reads a secret", gated.client,
                                       {"select api_key from accounts",
                                        "select hint from accounts",
                                        "table accounts",
                                        "select a.* from accounts a",
                                        "select a from accounts a",
                                        "select a.to_jsonb from accounts a",
                                        "select (a).api_key from accounts a",
                                        "select public.accounts.api_key from accounts",
                                        "select c from accounts a(a, b, c)",
                                        "select j from (accounts join copies using (id)) j",
                                        "select j.api_key from (accounts cross join copies) j",
                                        "select * from copies join accounts tablesample system (100) using (id)",
                                        "select 1 from accounts natural join (select 'x' as api_key) guess",
                                        "select 1 from accounts join (select 'x' as api_key) guess using (api_key)",
                                        "select id from accounts where api_key like 'x%'",
                                        "explain select from accounts where api_key < 'y'",
                                        "select x from accounts a, lateral (select a.*) s(i, n, x)",
                                        "with w as (table accounts) select 1 from w",
                                        "table keys",
                                        "table whole",
                                        "table stored",
                                        "table guarded",
                                        "select first_key()",
                                        "select atomic_key()",
                                        "select number from cards_1",
                                        "copy accounts to stdout",
                                        "copy accounts (api_key) to stdout",
                                        "copy (table keys) to stdout",
                                        "declare c cursor with hold for table keys",
                                        "prepare p as table keys; execute p",
                                        "delete from accounts returning *",
                                        "delete from accounts where api_key::int = 1",
                                        "update accounts set name = api_key",
                                        "update accounts set id = api_key::int",
                                        "insert into copies select id, api_key from accounts",
                                        "insert into copies values (1, first_key())",
                                        "create temp table t as table keys",
                                        "alter table accounts alter api_key type int using 1",
                                        "alter table accounts add check (api_key::int > 0)",
                                        "create index on accounts ((api_key::int))",
                                        "select chunk_data from pg_toast.pg_toast_2619",
                                        "select options from pg_hba_file_rules()",
                                        "select rolpassword from pg_authid",
                                        "table pg_shadow",
                                        "table pg_user_mappings",
                                        "select subconninfo from pg_subscription",
                                        "table pg_stats",
                                        "select histogram_bounds from pg_stats where tablename = 'accounts'",
                                        "select histogram_bounds from pg_stats where tablename = 'notes' or true"});
        COMPARE_TEXT(missed, "");
        const auto stopped =
            notPassed(gated.client,
                      {"select id, name from accounts a where a.id = 1", "select count(*) from accounts", "table names",
                       "select * from copies where id in (select id from accounts)",
                       "select c.* from copies c, accounts a", "select * from (select name from accounts) s",
                       "copy accounts (id, name) to stdout", "select id from cards",
                       "select attname, n_distinct from pg_stats", "select * from pg_stats where tablename = 'notes'"});
        COMPARE_TEXT(stopped, "");
        COMPARE_TEXT(notHeldFor("another name", gated.client,
                                {"alter table accounts rename api_key to k", "alter schema public rename to open"}),
                     "");
        COMPARE_TEXT(filesWithSecrets(gated.gate), "");
    }

    void aFunctionCannotRunAPortalThatWasRedirectedToOne()
    {
        Gated gated(listingSecrets(model::Mode::ReadOnly), std::string(plainSecrets) + R"(;
            create function next_of(given refcursor) returns text language plpgsql as $$
                declare own refcursor; line text;
                begin open own for select 1; fetch given into line; return line; end $$)");
        auto& client = gated.client;
        client.query("begin; prepare p as select 'harmless'::text");
        COMPARE_TEXT(client.exchange({wire::Parse{"", "execute p"}, wire::Bind{"bound", ""}, wire::Sync{}}),
                     "1 2 Z(T)");
        COMPARE_TEXT(client.query("deallocate p; prepare p as select api_key from accounts"),
                     "C(DEALLOCATE) C(PREPARE) Z(T)");
        COMPARE_TEXT(client.query("select next_of('bound')"), "E(25006) Z(E)");
    }

    void anApprovedReadReturnsItsRowsAndRecordsNone()
    {
        Gated gated(listingSecrets(model::Mode::Write), plainSecrets);
        COMPARE_TEXT(gated.approve("select api_key from accounts where id = 1"),
                     "N(00000) T D(xyzzy-1) C(SELECT 1) Z(I)");
        COMPARE_TEXT(report::headline(gated.held.request),
                     "Reads the secret public.accounts.api_key (listed as sensitive)");
        QVERIFY(gated.held.request.evidence.impact.notes.empty());

        QVERIFY(gated.approve("select api_key::int from accounts").find("E(22P02)") != std::string::npos);
        QVERIFY(gated.outcome(model::RequestState::Failed).detail.ends_with("(22P02)"));

        gated.client.send({wire::Query{"delete from accounts where api_key like 'x%'"}});
        gated.reject();
        QVERIFY(!gated.held.request.evidence.impact.rows.at(0).count);

        gated.approve("update accounts set name = api_key, api_key = 'new' where id = 1");
        const model::Sample& sample = gated.held.request.evidence.impact.samples.at(0);
        QCOMPARE(sample.rows.at(0).before, (std::vector<model::Value>{"1", "one", "(secret)", "(secret)"}));
        QCOMPARE(sample.rows.at(0).after.at(2), "(secret)");
        QVERIFY(std::ranges::count(sample.unknownColumns, "name") == 1);
        COMPARE_TEXT(gated.database.value("select name from accounts where id = 1"), "xyzzy-1");
        COMPARE_TEXT(filesWithSecrets(gated.gate), "");
    }

    void aReloadReachesPreparedStatements()
    {
        Gated gated({.mode = model::Mode::ReadOnly}, plainSecrets);
        gated.client.exchange({wire::Parse{"p", "select api_key from public.accounts"}, wire::Sync{}});
        const std::vector<wire::FrontendMessage> run{wire::Bind{"", "p"}, wire::Execute{""}, wire::Sync{}};
        QVERIFY(gated.client.exchange(run).find(secretWord) != std::string::npos);
        gated.gate.configure(listingSecrets(model::Mode::ReadOnly));
        gated.gate.reload();
        QVERIFY(gated.client.exchange(run).find("E(25006)") != std::string::npos);
    }

    void supabaseHasDefaults()
    {
        const SupabaseProject project;
        addSecrets(project);
        project.execute(webhookWithKey);
        Gate gate(project.url(), {.mode = model::Mode::ReadOnly});
        WireClient client(gate.url());
        const auto missed = notHeldFor(
            "reads a secret", client,
            {"table vault.decrypted_secrets", "select secret from vault.secrets", "table auth.users",
             "select token from auth.refresh_tokens", "select secret from auth.mfa_factors", "table cron.job",
             "table net.http_request_queue", "table net._http_response", "show app.settings.JWT_secret", "table jwt",
             "select current_setting('app.settings.' || 'jwt_secret')", "table pg_db_role_setting",
             "select set_config('app.settings.jwt_secret', null, false)", "select tgargs from pg_trigger",
             "select pg_get_triggerdef(oid) from pg_trigger", "table information_schema.triggers",
             "select pg_show_all_file_settings()"});
        COMPARE_TEXT(missed, "");
        const std::string ofOuterRow =
            "select (select pg_get_triggerdef(pg_catalog.pg_trigger.oid) from pg_catalog.pg_trigger pg_trigger "
            "where tgrelid = '" +
            project.value("select 'teams'::regclass::oid") + "' limit 1) from pg_catalog.pg_trigger";
        COMPARE_TEXT(notHeldFor("reads a secret", client, {ofOuterRow}), "");
        const auto sent = notHeldFor("sends data out", client,
                                     {"select net.http_post('http://127.0.0.1/')", "insert into orders values (1)"});
        COMPARE_TEXT(sent, "");
        COMPARE_TEXT(notHeldFor("schedules work", client, {"select cron.schedule('* * * * *', 'select')"}), "");
        const auto stopped = notPassed(client, {"select id, email from auth.users", "select auth.uid()", "table tenant",
                                                "select name from vault.decrypted_secrets",
                                                "select jobname from cron.job", "reset app.settings.jwt_secret"});
        COMPARE_TEXT(stopped, "");
        const std::string review = checked(client, "delete from auth.users");
        QVERIFY2(review.find("a@example.com") != std::string::npos && review.find(secretWord) == std::string::npos,
                 review.c_str());

        gate.configure({.mode = model::Mode::ReadOnly, .targetToml = "not_sensitive = ['cron.job']\n"});
        gate.reload();
        COMPARE_TEXT(notPassed(client, {"table cron.job"}), "");
        COMPARE_TEXT(filesWithSecrets(gate), "");
    }

    void warnsOfAListedNameThatMatchesNothing()
    {
        Gated gated({.targetToml = "sensitive = ['public.notes.body', 'public.notes.bdoy', 'public.ntoes']\n"});
        gated.client.query("select count(*) from teams");
        gated.gate.stop();
        const auto log = QString::fromStdString(gated.gate.log());
        QCOMPARE(log.count("is listed as sensitive"), 2);
        QVERIFY(log.contains("`public.notes.bdoy`") && log.contains("`public.ntoes`"));
    }

    void toolsWorkOnSupabaseAndRehearsalsShowNoKey()
    {
        const SupabaseProject project;
        addSecrets(project);
        const auto output = [](const char* tool, const std::vector<std::string>& arguments) {
            return outputOf({.program = SupabaseProject::programs() / tool, .arguments = arguments});
        };
        {
            const Gate gate(project.url(), {.mode = model::Mode::ReadOnly});
            const std::string dump = output("pg_dump", {"--schema-only", gate.url()});
            QVERIFY2(dump.find("CREATE TABLE public.orders") != std::string::npos, dump.c_str());
        }
        project.execute(webhookWithKey);
        Gate gate(project.url(), SupabaseProject::withTwin());
        const std::string described = output("psql", {"-X", "-c", "\\d teams", "-c", "\\d auth.users", gate.url()});
        QVERIFY2(described.find("encrypted_password") != std::string::npos, described.c_str());

        WireClient client(gate.url());
        for (const char* text :
             {"drop table orders", "do $$ declare d text; begin execute 'select pg_get_triggerdef(oid) "
                                   "from pg_trigger where tgname = ''announce''' into d; raise '%', d; end $$"}) {
            const std::string review = checked(client, text);
            QVERIFY2(review.find("redacted") != std::string::npos && review.find(secretWord) == std::string::npos,
                     review.c_str());
        }
        client.send({wire::Query{"alter table orders disable trigger announce"}});
        const HeldRequest held = gate.nextPending();
        QVERIFY(held.request.evidence.impact.isRehearsed);
        gate.approve(held);
        COMPARE_TEXT(client.receive(), "N(00000) C(ALTER TABLE) Z(I)");
        QVERIFY(checked(client, "select tgargs from pg_trigger").find("reads a secret") != std::string::npos);
        gate.stop();
        QVERIFY(os::readFile(gate.ledger()).find(secretWord) == std::string::npos);
    }
};

COUNTERSIGN_TEST(SecretsTest)

} // namespace countersign::test

#include "SecretsTest.moc"
