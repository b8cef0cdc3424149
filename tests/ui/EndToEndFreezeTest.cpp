#include "Deployment.h"
#include "wire/Verifier.h"

using namespace countersign;

/// Freezes in the real window and with the real commands, on the real gate.
class EndToEndFreezeTest : public QObject {
    Q_OBJECT

    os::Completion sign(std::vector<std::string> arguments) const
    {
        arguments.insert(arguments.end(), {"--ssh-key", m_site->gate.sshKeyFile().string()});
        return m_site->gate.countersign(std::move(arguments));
    }

    QString listed() const { return QString::fromStdString(m_site->gate.countersign({"freeze", "--list"}).output); }

    std::optional<test::Deployment> m_site;

private slots:
    void init()
    {
        m_site.emplace(test::GateOptions{.extraToml = "[agents.other]\ntargets = ['app']\nverifier = '" +
                                                      wire::Verifier::fromPassword("other").toString() + "'"});
    }

    void cleanup() { m_site.reset(); }

    void freezesOneAgentAndLiftsIt()
    {
        test::Console console(m_site->gate.socket(), m_site->gate.key());
        const os::Process psql(m_site->psql("delete from comments"));
        console.widget("headline");
        QVERIFY(!console.shows("freezeBanner"));
        console.click("freeze");
        QTest::keyClick(&console.widget("whom"), Qt::Key_Down);
        console.type("reason", "It keeps deleting comments");
        test::photograph(console.widget("decisionDialog"), "freeze-dialog");
        console.sign();
        EVENTUALLY_EQUAL(console.text("freezeTitle"), "Agent assistant is frozen: only reads pass");
        VERIFY_CONTAINS(console.text("freezeDetail"), "It keeps deleting comments");
        EVENTUALLY(console.requests().isEmpty());
        test::photograph(console.window(), "frozen");
        VERIFY_CONTAINS(listed(), "Agent assistant, frozen by alice");

        m_site->gate.stop();
        EVENTUALLY(!console.widget("lift").isEnabled());
        m_site->gate.start();
        console.click("lift");
        VERIFY_CONTAINS(console.text("freezeOrigin"), "Frozen by alice");
        test::photograph(console.widget("decisionDialog"), "lift-dialog");
        console.sign();
        EVENTUALLY(!console.shows("freezeBanner"));
        QCOMPARE(listed(), "No agent is frozen.\n");
    }

    void showsWhatTheCommandsDid()
    {
        QCOMPARE(sign({"freeze", "--agent", "other"}).status, 0);
        test::Console console(m_site->gate.socket(), m_site->gate.key());
        EVENTUALLY_EQUAL(console.text("freezeTitle"), "Agent other is frozen: only reads pass");
        QCOMPARE(sign({"freeze", "--agent", "assistant"}).status, 0);
        EVENTUALLY_EQUAL(console.text("freezeDetail"), "assistant, other");

        const QSize size = console.window().size();
        QCOMPARE(sign({"freeze", "--reason", "<b>Now</b>\u202E" + std::string(20'000, 'x')}).status, 0);
        EVENTUALLY_EQUAL(console.text("freezeTitle"), "All agents are frozen: only reads pass");
        VERIFY_CONTAINS(console.text("freezeDetail"), "<b>Now</b>⟦U+202E⟧");
        test::photograph(console.window(), "frozen-hostile");
        QCOMPARE(console.window().size(), size);
        VERIFY_CONTAINS(listed(), "⟦U+202E⟧");

        VERIFY_CONTAINS(QString::fromStdString(sign({"unfreeze"}).output), "That of agent other still stands.");
        EVENTUALLY_EQUAL(console.text("freezeTitle"), "2 agents are frozen: only reads pass");
        console.click("lift");
        QTest::keyClick(&console.widget("whom"), Qt::Key_Down);
        console.sign();
        EVENTUALLY_EQUAL(console.text("freezeTitle"), "Agent assistant is frozen: only reads pass");
        VERIFY_CONTAINS(QString::fromStdString(m_site->gate.countersign({"freeze", "--list", "--json"}).output),
                        R"("agent": "assistant")");
        QCOMPARE(m_site->gate.countersign({"audit", "verify"}).status, 0);
    }

    void theCommandsNameWhatIsWrong()
    {
        QCOMPARE(sign({"freeze", "--agent", ""}).status, 2);
        VERIFY_CONTAINS(QString::fromStdString(sign({"freeze", "--agent", "nobody"}).errors), "no agent named nobody");
        VERIFY_CONTAINS(QString::fromStdString(sign({"unfreeze"}).errors), "no freeze of all agents");
        QCOMPARE(listed(), "No agent is frozen.\n");
    }
};

COUNTERSIGN_TEST(EndToEndFreezeTest)

#include "EndToEndFreezeTest.moc"
