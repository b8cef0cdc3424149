#include "config/Config.h"
#include "gate/support/Gated.h"
#include "ledger/Reader.h"
#include "os/Files.h"
#include "wire/Verifier.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace countersign::test {
namespace {

constexpr auto shop = R"(
    create table carts (id int primary key, note text);
    create table lines (id serial, cart int references carts on delete cascade);
    create table gifts (cart int references carts on delete cascade);
    create table pings (id int);
    create table echoes (id int);
    create table tickets (id serial);
    create table swept (id int);
    insert into carts select generate_series(1, 20);
    insert into lines (cart) values (1), (2), (2), (2), (2), (2);
    insert into gifts values (3);
    create function echo() returns trigger language plpgsql as
        $$ begin insert into echoes select generate_series(1, new.id); return null; end $$;
    create constraint trigger echo after insert on pings initially deferred for each row execute function echo();
    create function sweep() returns trigger language plpgsql as $$ begin delete from carts; return null; end $$;
    create trigger sweep after insert on swept execute function sweep();
    create table schema_migrations (version text primary key);
    create table auth.schema_migrations (version text);
)";

std::string ruleToml(std::string_view name, std::string_view relations, std::string_view actions, int maxRows)
{
    return fmt::format("[standing_rules.{}]\nagents = ['assistant']\ntargets = ['app']\nrelations = [{}]\n"
                       "actions = [{}]\nmax_rows = {}\n",
                       name, relations, actions, maxRows);
}

Gate::Options shopRules(model::Mode mode = model::Mode::Strict)
{
    return {.mode = mode,
            .targetToml = "migration_bookkeeping = true",
            .extraToml = ruleToml("carts", "'public.carts', 'public.lines'", "'update', 'delete'", 5) +
                         ruleToml("pings", "'public.pings', 'public.swept', 'private.events'", "'insert'", 5) +
                         ruleToml("echoes", "'public.echoes', 'public.tickets'", "'insert'", 4)};
}

/// Sends the text, and rejects it if it is held.
bool isHeld(Gated& gated, std::string_view sql)
{
    gated.client.send({wire::Query{sql}});
    const bool hasNotice = gated.client.receive("NZ").ends_with("N(00000)");
    return hasNotice && gated.reject().starts_with("E(42501)");
}

} // namespace

class StandingRulesTest : public QObject {
    Q_OBJECT

private slots:
    void passesCoveredWorkAndRecordsItsRules()
    {
        Gated gated(shopRules(), shop);
        COMPARE_TEXT(gated.client.query("update carts set note = 'a' where id <= 5"), "C(UPDATE 5) Z(I)");
        COMPARE_TEXT(gated.client.exchange(extended("delete from carts where id = $1", {"1"})), "1 2 C(DELETE 1) Z(I)");
        COMPARE_TEXT(gated.client.query("insert into pings values (4)"), "C(INSERT 0 1) Z(I)");
        COMPARE_TEXT(gated.client.query("insert into private.events (at, kind) values ('2026-02-01', 'x')"),
                     "C(INSERT 0 1) Z(I)");
        COMPARE_TEXT(gated.count("carts where note = 'a'") + gated.count("lines") + gated.count("echoes"), "454");
        COMPARE_TEXT(gated.client.query("insert into tickets default values"), "C(INSERT 0 1) Z(I)");
        QVERIFY(gated.gate.connect().history().requests.empty());

        std::string recorded;
        for (const auto& entry : ledger::Reader(gated.gate.ledger()).entries(0, 1000)) {
            if (const auto* passed = std::get_if<ledger::WritePassed>(&entry.event)) {
                recorded += fmt::format("{};", fmt::join(passed->rules, "+"));
            }
        }
        COMPARE_TEXT(recorded, "carts;carts;echoes+pings;pings;echoes;");
    }

    void rollsBackWhatGoesBeyondTheRules()
    {
        Gated gated(shopRules(), shop);
        const std::vector<std::pair<std::string, std::string>> breaches = {
            {"update carts set note = 'a' where id <= 6", "6 rows under carts, which allows at most 5"},
            {"delete from carts where id = 2", "6 rows under carts"},
            {"delete from carts where id = 3", "delete 1 row of public.gifts, which no standing rule covers"},
            {"insert into pings values (5)", "5 rows under echoes"},
            {"update carts set note = 'a' where id < 4; delete from carts where id > 17", "6 rows under carts"}};
        for (const auto& [sql, cause] : breaches) {
            QVERIFY2(gated.client.query(sql).ends_with("E(40001) Z(I)"), sql.c_str());
            const std::string message(gated.client.lastError().message());
            QVERIFY2(message.find(cause) != std::string::npos, message.c_str());
            QVERIFY(gated.client.lastMessages().rbegin()[1].find("/* countersign:hold */") != std::string::npos);
        }
        COMPARE_TEXT(gated.count("carts where note is null") + gated.count("pings"), "200");

        QVERIFY(gated.approve("update carts set note = 'a' /* countersign:hold */").ends_with("C(UPDATE 20) Z(I)"));
        const auto entries = ledger::Reader(gated.gate.ledger()).entries(0, 1000);
        const auto isRefusal = [](const auto& entry) {
            return std::holds_alternative<ledger::StatementRefused>(entry.event);
        };
        QCOMPARE(std::ranges::count_if(entries, isRefusal), std::ssize(breaches));
    }

    void theCapSpansATransactionAndAUnit()
    {
        Gated gated(shopRules(), shop);
        auto& client = gated.client;
        const std::string three = "update carts set note = 'a' where id <= 3;";
        client.query("begin");
        COMPARE_TEXT(client.query(three), "C(UPDATE 3) Z(T)");
        client.query("savepoint s");
        COMPARE_TEXT(client.query(three), "E(40001) Z(E)");
        client.query("rollback to s");
        COMPARE_TEXT(client.query("update carts set note = 'a' where id > 18"), "C(UPDATE 2) Z(T)");
        COMPARE_TEXT(client.query("commit"), "C(COMMIT) Z(I)");
        COMPARE_TEXT(gated.count("carts where note = 'a'"), "5");

        QVERIFY(client.query("begin;" + three + "commit; delete from carts where id > 17").ends_with("E(40001) Z(I)"));
        COMPARE_TEXT(gated.count("carts"), "20");

        for (const auto& [second, replies] : {std::pair("2", "C(COMMIT) Z(I)"), std::pair("3", "E(40001) Z(I)")}) {
            client.query("begin; insert into pings values (2)");
            client.query(fmt::format("insert into pings values ({})", second));
            COMPARE_TEXT(client.query("commit"), replies);
        }
        COMPARE_TEXT(gated.count("echoes"), "4");
    }

    void holdsWhatIsNotWhollyCovered()
    {
        Gated gated(shopRules(), shop);
        std::string passed;
        for (const auto* sql : {
                 "insert into carts values (21)",
                 "delete from carts where id = 20; delete from gifts",
                 "with gone as (delete from gifts) update carts set note = 'a' where id = 1",
                 "update carts set note = pg_notify('a', 'b')::text where id = 1",
                 "update carts set note = 'a' where id = 1; grant select on carts to public",
                 "insert into swept values (1)",
                 "do $$ begin delete from carts where id = 20; end $$",
                 "truncate lines",
                 "drop table lines",
                 "select nextval('lines_id_seq')",
                 "update carts set note = nextval('lines_id_seq') where id = 1",
                 "insert into schema_migrations select 'x' from (select from gifts for update) as locked",
                 "insert into pings values (1) on conflict do nothing; lock gifts",
                 "merge into carts using gifts on id = cart when not matched then insert values (21)",
                 "with gone as (delete from carts where id = 20 returning id) select * into kept from gone",
                 "insert into schema_migrations values ('1') on conflict (version) do update set version = '2'",
                 "delete from schema_migrations",
                 "insert into auth.schema_migrations values ('1')",
                 "create table if not exists public.knex_migrations (id int)",
                 "alter table public.schema_migrations add if not exists name text",
                 "create schema if not exists drizzle",
             }) {
            passed += isHeld(gated, sql) ? "" : fmt::format("{};", sql);
        }
        COMPARE_TEXT(passed, "");
        QVERIFY(!isHeld(gated, "insert into schema_migrations values ('1')"));
        COMPARE_TEXT(gated.client.query("create table if not exists public.schema_migrations (version text)"),
                     "N(42P07) C(CREATE TABLE) Z(I)");
        COMPARE_TEXT(gated.client.query("insert into schema_migrations select generate_series(2, 102)"),
                     "E(40001) Z(I)");
    }

    void aHistoryTableLendsItsRuleToNoOther()
    {
        Gated gated(shopRules(), std::string(shop) + "create view knex_migrations as table gifts;"
                                                     "create view knex_migrations_lock as table gifts");
        for (const auto* sql : {"insert into knex_migrations values (1)", "update knex_migrations_lock set cart = 1"}) {
            COMPARE_TEXT(gated.client.query(sql), "E(40001) Z(I)");
        }
        gated.client.query("set search_path = auth, public");
        QVERIFY(isHeld(gated, "insert into schema_migrations values ('1')"));
        gated.client.query("reset search_path");
        gated.client.query("prepare note as insert into schema_migrations values ('1')");
        gated.client.query("set search_path = auth, public");
        QVERIFY(isHeld(gated, "execute note"));
        COMPARE_TEXT(gated.count("gifts where cart = 3") + gated.count("auth.schema_migrations"), "10");
    }

    void appliesHoweverTheWorkIsSent()
    {
        Gated gated(shopRules(), shop);
        auto& client = gated.client;
        const auto submitted = client.value("select countersign.submit('delete from carts where id = 20')");
        QVERIFY2(submitted.find("succeeded") != std::string::npos, submitted.c_str());
        QVERIFY(client.query("select countersign.submit('delete from carts where id > 9')").ends_with("E(40001) Z(I)"));

        client.query("prepare remove (int) as delete from carts where id > $1");
        COMPARE_TEXT(client.query("execute remove (18)"), "C(DELETE 1) Z(I)");
        COMPARE_TEXT(client.query("execute remove (9)"), "E(40001) Z(I)");
        QVERIFY(client.query("explain analyze execute remove (9)").ends_with("E(40001) Z(I)"));
        COMPARE_TEXT(gated.count("carts"), "18");

        client.exchange({wire::Query{"copy echoes from stdin"}}, "G");
        client.sendCopyData("1\n2\n3\n4\n5\n");
        client.sendCopyDone();
        COMPARE_TEXT(client.receive(), "E(40001) Z(I)");
        COMPARE_TEXT(gated.count("echoes"), "0");
    }

    void followsReloadsModesAndFreezes()
    {
        const std::string sql = "delete from carts where id = 20";
        Gated gated({}, shop);
        QVERIFY(isHeld(gated, sql));
        gated.gate.configure(shopRules(model::Mode::ReadOnly));
        gated.gate.reload();
        COMPARE_TEXT(gated.client.query(sql), "E(25006) Z(I)");
        gated.gate.configure(shopRules(model::Mode::Write));
        gated.gate.reload();
        COMPARE_TEXT(gated.client.query(sql), "C(DELETE 1) Z(I)");

        const auto history = gated.gate.countersign({"history", "--all"});
        QVERIFY2(history.output.find("Passed by rule carts") != std::string::npos, history.errors.c_str());
        QCOMPARE(gated.gate.countersign({"freeze", "--reason", "Enough", "--ssh-key", gated.gate.sshKeyFile()}).status,
                 0);
        COMPARE_TEXT(gated.client.query("delete from carts where id = 19"), "E(25006) Z(I)");
    }

    void configurationErrorsNameTheirLine_data()
    {
        QTest::addColumn<QString>("right");
        QTest::addColumn<QString>("wrong");
        QTest::addColumn<QString>("error");
        const auto add = [](const char* right, const char* wrong, const char* error) {
            QTest::newRow(error) << right << wrong << error;
        };
        add("max_rows = 5", "", "line 1: `standing_rules.a.max_rows` is required");
        add("max_rows = 5", "max_rows = 0", "line 6: `standing_rules.a.max_rows` must be a whole number");
        add("'assistant'", "'nobody'", "line 2: `standing_rules.a.agents` holds a name");
        add("['app']", "[]", "line 3: `standing_rules.a.targets` is required");
        add("public.carts", "carts", "line 4: `standing_rules.a.relations` must name each");
        add("public.carts", "public.Carts", "line 4: `standing_rules.a.relations` must name each relation");
        add("'update'", "'truncate'", "line 5: `standing_rules.a.actions` may hold only");
        add("'delete'", "'update'", "line 10: `standing_rules.b.relations` gives an agent what [standing_rules.a]");
    }

    void configurationErrorsNameTheirLine()
    {
        QFETCH(const QString, right);
        QFETCH(const QString, wrong);
        QFETCH(const QString, error);
        const os::TemporaryDirectory folder;
        const auto file = folder.path() / "gate.toml";
        auto text = QString::fromStdString(
            ruleToml("a", "'public.carts'", "'update'", 5) + ruleToml("b", R"('public."carts"')", "'delete'", 6) +
            "[targets.app]\nurl = 'postgresql://localhost/app'\n[agents.assistant]\ntargets = ['app']\nverifier = '" +
            wire::Verifier::fromPassword("pw").toString() + "'\n");
        os::writeFile(file, text.replace(right, wrong).toStdString());
        QString message;
        try {
            config::load(file);
        } catch (const config::ConfigError& thrown) {
            message = thrown.what();
        }
        QVERIFY2(message.contains(error), qPrintable(message));
    }
};

COUNTERSIGN_TEST(StandingRulesTest)

} // namespace countersign::test

#include "StandingRulesTest.moc"
