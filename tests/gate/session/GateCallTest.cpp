#include "gate/support/Gated.h"
#include "model/Encoding.h"

namespace countersign::test {

class GateCallTest : public QObject {
    Q_OBJECT

private slots:
    void checkReviewsWithoutHoldingOrRunning()
    {
        Gated gated({.mode = model::Mode::ReadOnly});
        const auto request =
            model::decodeRequest(gated.client.value("select countersign.check('delete from teams where id = 8')"));
        QCOMPARE(request.statementClass, model::StatementClass::Destructive);
        QCOMPARE(request.evidence.impact.rows.size(), 4U);
        QCOMPARE(model::decodeRequest(gated.client.value("select countersign.check('select 1')")).statementClass,
                 model::StatementClass::Read);
        QCOMPARE(gated.gate.connect().pending().size(), 0U);
        QVERIFY(gated.database.log().find("delete from teams") == std::string::npos);
    }

    void checkCanBePrepared()
    {
        Gated gated;
        COMPARE_TEXT(gated.client.exchange({wire::Parse{"check", "select countersign.check($1::text) as review"},
                                            wire::Describe{wire::Object::Statement, "check"}, wire::Sync{}}),
                     "1 t T Z(I)");
        gated.client.query("begin");
        const auto replies =
            gated.client.exchange({wire::Bind{"", "check", {}, {"truncate comments"}},
                                   wire::Describe{wire::Object::Portal, ""}, wire::Execute{}, wire::Sync{}});
        QVERIFY(replies.starts_with("2 T D({"));
        QVERIFY(replies.ends_with("C(SELECT 1) Z(T)"));
        COMPARE_TEXT(gated.client.value("select count(*) from comments"), "800");
    }

    void badCallsNameTheirCause()
    {
        Gated gated;
        COMPARE_TEXT(gated.client.query("select countersign.check('delete frm notes')"), "E(42601) Z(I)");
        COMPARE_TEXT(gated.client.query("select countersign.check('-- nothing')"), "E(22023) Z(I)");
        COMPARE_TEXT(gated.client.query("select countersign.approve('all')"), "E(42883) Z(I)");
        COMPARE_TEXT(gated.client.exchange(extended("select countersign.check($1)", {std::nullopt})), "E(42883) Z(I)");
        COMPARE_TEXT(gated.client.query("select countersign.check('select'); delete from notes"), "E(0A000) Z(I)");
    }
};

COUNTERSIGN_TEST(GateCallTest)

} // namespace countersign::test

#include "GateCallTest.moc"
