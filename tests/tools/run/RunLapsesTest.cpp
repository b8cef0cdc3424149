#include "gate/acts/Acting.h"
#include "postgres/Url.h"
#include "support/Registry.h"
#include "tools/run/PlayedTool.h"

namespace countersign::run {

/// A run while the gate's keys, rules and configuration change.
class RunLapsesTest : public QObject, PlayedTool {
    Q_OBJECT

    void reconfigure(test::Gate::Options options)
    {
        options.hasTwin = true;
        m_scene->gate.configure(options);
        m_scene->gate.reload();
    }

private slots:
    void init() { m_scene.emplace(); }

    void cleanup()
    {
        m_tool.reset();
        m_run.reset();
        m_scene.reset();
    }

    void aRevokedKeyStopsTheLastCommit()
    {
        propose({{"delete from items"}});
        approve();
        m_tool->query("begin");
        m_tool->query("delete from items");
        os::writeFile(m_scene->gate.approversFile(), "");
        m_scene->gate.enrol("bob", signing::SigningKey::generate().publicKey());
        QVERIFY(send({"commit"}).startsWith("40001"));
        QVERIFY(outcome(State::Failed).contains("no longer enrolled"));
        QCOMPARE(value("select count(*) from items"), "10");
    }

    void readOnlyModeStopsTheRest()
    {
        const std::vector<Sent> deletes{{"delete from items where id = 1"}, {"delete from items where id = 2"}};
        propose(deletes);
        approve();
        QCOMPARE(send(deletes[0]), "ok");
        m_tool->query("begin");
        QCOMPARE(send(deletes[1]), "ok");
        reconfigure({.mode = model::Mode::ReadOnly});
        QVERIFY(send({"commit"}).startsWith("40001"));
        QVERIFY(outcome(State::Failed).contains("at least 1 took effect. Cause: Target app is now read-only."));
        QCOMPARE(value("select count(*) from items"), "9");
    }

    void aSuccessorIsFollowed()
    {
        const auto role = m_scene->database.value("select current_user");
        reconfigure({.accessRules = "[personas.owner]\nrole = \"" + role + "\"\n"});
        propose({{"delete from items"}});
        const model::SaveRules saving{test::Gate::target, "[tables.\"public.items\"]\nowner.select = true",
                                      m_held.request.evidence.access.rulesSha256, m_held.id};
        m_scene->gate.connect().perform(test::signAct(m_scene->gate, saving, m_scene->gate.key()));
        m_held = m_scene->gate.nextPending();
        QVERIFY(m_held.request.toolRun && !m_held.request.supersedes.empty());
        approve();
        QCOMPARE(m_run->status().request, m_held.id);
        QCOMPARE(send({"delete from items"}), "ok");
        QCOMPARE(outcome(State::Succeeded), "");
    }

    void bothRunsUseTls()
    {
        const auto made = os::run({.program = "openssl",
                                   .arguments = {"req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj",
                                                 "/CN=127.0.0.1", "-keyout", "gate.key", "-out", "gate.crt"},
                                   .directory = m_scene->gate.folder()});
        QCOMPARE(made.status, 0);
        m_scene->gate.configure({.hasTwin = true, .topToml = "tls_cert = 'gate.crt'\ntls_key = 'gate.key'"});
        m_scene->gate.restart();
        const auto url = postgres::withOptions(m_scene->gate.url(), {{"channel_binding", "require"}});
        m_run.emplace(url, "a tool", std::stop_token());
        postgres::Connection(m_run->rehearsalUrl()).query("delete from items");
        m_run->propose("");
        m_held = m_scene->gate.nextPending();
        approve();
        QVERIFY(m_run->runUrl().find("channel_binding") != std::string::npos);
        QCOMPARE(send({"delete from items"}), "ok");
        QCOMPARE(outcome(State::Succeeded), "");
    }

    void anApprovalExpires()
    {
        reconfigure({.receiptLifetime = "4s"});
        propose({{"delete from items"}});
        m_scene->gate.approve(m_held);
        QVERIFY(outcome(State::Failed).contains("expired"));
        m_tool.emplace(m_run->runUrl());
        QVERIFY(isHeld({"delete from items"}));
    }
};

COUNTERSIGN_TEST(RunLapsesTest)

} // namespace countersign::run

#include "RunLapsesTest.moc"
