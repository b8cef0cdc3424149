#include "gate/support/Gated.h"

namespace countersign::test {

class EffectsTest : public QObject {
    Q_OBJECT

private slots:
    void saysWhyItHolds()
    {
        Gated gated;
        gated.client.send({wire::Query{"select * from private.job_report"}});
        gated.reject();
        COMPARE_TEXT(gated.held.request.statements.at(0).reasons.at(0),
                     "`job_report` calls `job_count`, which calls `purge_jobs`, which deletes from `private.jobs`");
    }

    void passesOnlyTheTrustedFunctions()
    {
        Gated gated({.holdTimeout = "5s", .targetToml = "trusted_functions = ['private.evaluate']\n"});
        COMPARE_TEXT(gated.client.query("select private.evaluate('select 1')"), "T D() C(SELECT 1) Z(I)");
        gated.client.send({wire::Query{"select private.purge_jobs()"}});
        COMPARE_TEXT(gated.reject(), "N(00000) E(42501) Z(I)");
    }

    void followsAChangeThroughTheGateAtOnce()
    {
        Gated gated;
        WireClient other(gated.gate.url());
        COMPARE_TEXT(other.value(call), "2000");
        COMPARE_TEXT(gated.approve(redefinition), "N(00000) C(CREATE FUNCTION) Z(I)");
        COMPARE_TEXT(other.exchange({wire::Query{call}}, "NZ"), "N(00000)");
        COMPARE_TEXT(gated.count("private.jobs"), "31");
    }

    void followsAChangeAroundTheGate()
    {
        Gated gated;
        COMPARE_TEXT(gated.client.value(call), "2000");
        gated.database.execute(redefinition);
        // Until the gate notices, the server's read-only mode stops the function.
        QVERIFY(QTest::qWaitFor([&] { return gated.client.exchange({wire::Query{call}}, "NZ") == "N(00000)"; }, 30000));
        COMPARE_TEXT(gated.count("private.jobs"), "31");
    }

private:
    static constexpr auto call = "select private.note_count()";
    static constexpr auto redefinition =
        "create or replace function private.note_count() returns bigint language sql as 'select private.purge_jobs()'";
};

COUNTERSIGN_TEST(EffectsTest)

} // namespace countersign::test

#include "EffectsTest.moc"
