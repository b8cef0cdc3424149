#include "gate/server/Observations.h"
#include "ledger/Describe.h"
#include "ledger/Format.h"
#include "ledger/Reader.h"
#include "postgres/Url.h"
#include "server/LockoutCounter.h"

namespace countersign::test {

/// What the ledger keeps of the things that never become a request.
class RecordingTest : public QObject {
    Q_OBJECT

    template <typename Event>
    static std::vector<ledger::Entry> entriesOf(const std::filesystem::path& file)
    {
        auto entries = ledger::Reader(file).entries(0, 1000);
        std::erase_if(entries, [](const auto& entry) { return !std::holds_alternative<Event>(entry.event); });
        return entries;
    }

    static std::string lastChanges(const Gate& gate)
    {
        std::string names;
        const auto event = ledger::Reader(gate.ledger()).lastConfiguration().value();
        for (const auto& change : event.changes.value()) {
            names += change.name + ' ';
        }
        return names;
    }

    /// Stops the gate, so that all is on disk.
    static std::string refusals(Gate& gate)
    {
        gate.stop();
        std::string lines;
        for (const auto& entry : entriesOf<ledger::StatementRefused>(gate.ledger())) {
            const auto& refused = std::get<ledger::StatementRefused>(entry.event);
            for (const auto& statement : refused.statements) {
                lines += statement.sql + " | ";
            }
            lines += refused.reason + '\n';
        }
        return lines;
    }

    static bool holds(const Gate& gate, std::string_view text)
    {
        return std::ranges::any_of(ledger::Reader(gate.ledger()).entries(0, 1000), [&](const ledger::Entry& entry) {
            return mentions(ledger::toRow(entry.time, entry.event).body, text);
        });
    }

private slots:
    void changesOfConfigurationShow()
    {
        const Database first;
        const Database second;
        Gate gate(first.url());
        gate.reload();
        COMPARE_TEXT(lastChanges(gate), "");

        os::writeFile(gate.folder() / "target.url", second.url());
        gate.reload();
        COMPARE_TEXT(lastChanges(gate), "targets.app.database ");
        const auto sequence = entriesOf<ledger::ConfigurationLoaded>(gate.ledger()).back().sequence;
        const auto shown = gate.countersign({"history", "--entry", std::to_string(sequence)}).output;
        QVERIFY2(mentions(shown, "Changed: targets.app.database: " + postgres::locate(first.url()).database + " → " +
                                     postgres::locate(second.url()).database),
                 shown.c_str());

        // Also where the gate was not running when it changed.
        gate.configure({.mode = model::Mode::Write,
                        .environment = "staging",
                        .receiptLifetime = "5m",
                        .targetToml = "reads = 'full'\ntrusted_functions = ['public.f']",
                        .extraToml = "[limits]\npending_requests = 3",
                        .accessRules = ""});
        gate.restart();
        COMPARE_TEXT(lastChanges(gate),
                     "limits.pending_requests receipt_lifetime targets.app.access_rules targets.app.environment "
                     "targets.app.mode targets.app.reads targets.app.trusted_functions ");

        gate.enrol("bob", signing::SigningKey::generate().publicKey());
        COMPARE_TEXT(lastChanges(gate), "approvers.bob ");
        gate.stop();
        const auto verified = gate.countersign({"audit", "verify", "--ledger", gate.ledger()});
        QVERIFY2(verified.status == 0, (verified.output + verified.errors).c_str());
    }

    void credentialsShowOnlyAsDigests()
    {
        const Database database;
        Gate gate(database.url());
        for (const auto* secret : {"hunter2-first", "hunter2-second"}) {
            os::writeFile(gate.folder() / "target.url",
                          postgres::withOptions(database.url(), {{"password", secret}, {"sslpassword", secret}}));
            gate.reload();
            COMPARE_TEXT(lastChanges(gate), "targets.app.url.password targets.app.url.sslpassword ");
        }
        QVERIFY(holds(gate, "agents.assistant.verifier"));
        QVERIFY(!holds(gate, "hunter2"));
        QVERIFY(!holds(gate, "SCRAM-SHA-256"));
    }

    void refusalsAreRecordedWithTheirReasons()
    {
        Gated gated({.extraToml = "[limits]\nmessage_bytes = 100000"});
        auto& client = gated.client;
        COMPARE_TEXT(client.query("selec 1"), "E(42601) Z(I)");
        COMPARE_TEXT(client.query("execute missing"), "E(26000) Z(I)");
        COMPARE_TEXT(client.query("prepare transaction 'a'"), "E(0A000) Z(I)");
        QVERIFY(mentions(client.exchange(extended("prepare transaction 'b'")), "E(0A000)"));
        COMPARE_TEXT(client.query("select countersign.check('select 1'); select 2"), "E(0A000) Z(I)");
        COMPARE_TEXT(client.query("select '" + std::string(200'000, 'x') + "'"), "E(54000) Z(I)");
        COMPARE_TEXT(refusals(gated.gate),
                     "prepare transaction 'a' | the gate does not allow PREPARE TRANSACTION\n"
                     "prepare transaction 'b' | the gate does not allow PREPARE TRANSACTION\n"
                     "select countersign.check('select 1') | select 2 | a call of the gate's own function must be "
                     "sent alone\n"
                     "a message of 200015 bytes is past the gate's limit of 100000\n");
    }

    void aRequestPastTheLimitIsRecordedWithoutItsPassword()
    {
        Gated gated({.extraToml = "[limits]\npending_requests = 1"});
        gated.client.exchange({wire::Query{"delete from notes"}}, "N");
        WireClient other(gated.gate.url());
        COMPARE_TEXT(other.query("drop table comments"), "E(54000) Z(I)");
        COMPARE_TEXT(other.query("create role r password 'hunter2'"), "E(54000) Z(I)");
        COMPARE_TEXT(other.query("select countersign.check('x'); create role r password 'hunter2'"), "E(0A000) Z(I)");
        gated.reject();
        const auto lines = refusals(gated.gate);
        QVERIFY2(lines.starts_with("drop table comments | Agent assistant already has 1 waiting"), lines.c_str());
        QCOMPARE(std::ranges::count(lines, '\n'), 3);
        QVERIFY(!holds(gated.gate, "hunter2"));
    }

    void lockedOutLoginsAreCounted()
    {
        const Database database;
        Gate gate(database.url());
        for (int attempt = 0; attempt < 15; ++attempt) {
            QVERIFY(!loginError(gate.url() + "?sslmode=disable&password=wrong").empty());
        }
        gate.stop();
        const auto entries = entriesOf<ledger::LoginFailed>(gate.ledger());
        QCOMPARE(entries.size(), 11U);
        COMPARE_TEXT(ledger::describe(entries.back()).line.title, "5 logins locked out");
    }

    void aLockoutTakesOneEntryAMinute()
    {
        const os::TemporaryDirectory folder;
        const os::Time start = os::now();
        os::Time now = start;
        {
            ledger::Ledger ledger(ledger::pathIn(folder.path()));
            server::LockoutCounter counter(ledger, [&now] { return now; });
            for (int second = 0; second < 150; ++second) {
                counter.count("::1", std::string(64, 'a') + std::to_string(second));
                now += std::chrono::seconds(1);
                counter.tick();
            }
        }
        const auto entries = entriesOf<ledger::LoginFailed>(ledger::pathIn(folder.path()));
        QCOMPARE(entries.size(), 2U);
        QVERIFY((std::get<ledger::LoginFailed>(entries.front().event).lockout == ledger::Lockout{start, 60}));
    }
};

COUNTERSIGN_TEST(RecordingTest)

} // namespace countersign::test

#include "RecordingTest.moc"
