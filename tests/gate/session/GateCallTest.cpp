#include "gate/session/Calling.h"
#include "model/Encoding.h"
#include "signing/Digest.h"

#include <algorithm>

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

    void rulesAreThoseOfTheFileNow()
    {
        Gated gated;
        const auto rules = [&] { return model::decodeRulesText(gated.client.value("select countersign.rules()")); };
        QVERIFY(rules() == model::RulesText{});
        const std::string text = "[personas.guest]\nrole = \"anon\"\n";
        gated.gate.configure({.accessRules = text});
        gated.gate.reload();
        QVERIFY(rules() == (model::RulesText{text, signing::sha256Hex(text)}));
        std::filesystem::remove(gated.gate.rulesFile());
        COMPARE_TEXT(gated.client.query("select countersign.rules()"), "E(58030) Z(I)");
    }

    void advisorsReadTheTarget()
    {
        Gated gated({}, "create table open_door (id int); grant select on open_door to anon");
        const auto lintsOn = [&](const std::string& type) {
            auto lints = model::decodeLints(call(gated.client, "advisors", type));
            std::erase_if(lints, [](const auto& lint) { return lint.schema != "public" || lint.name != "open_door"; });
            return lints;
        };
        const auto security = lintsOn("security");
        QCOMPARE(security.size(), 1U);
        COMPARE_TEXT(security[0].lint.name, "rls_disabled");
        QCOMPARE(security[0].lint.level, model::LintLevel::Error);
        COMPARE_TEXT(lintsOn("performance").at(0).title, "No primary key");
    }

    void badCallsNameTheirCause()
    {
        Gated gated;
        COMPARE_TEXT(gated.client.query("select countersign.check('delete frm notes')"), "E(42601) Z(I)");
        COMPARE_TEXT(gated.client.query("select countersign.check('-- nothing')"), "E(22023) Z(I)");
        COMPARE_TEXT(gated.client.query("select countersign.advisors('style')"), "E(22023) Z(I)");
        COMPARE_TEXT(gated.client.query("select countersign.request('nothing')"), "E(42704) Z(I)");
        COMPARE_TEXT(gated.client.query("select countersign.rules('mine')"), "E(42883) Z(I)");
        COMPARE_TEXT(gated.client.query("select countersign.approve('all')"), "E(42883) Z(I)");
        COMPARE_TEXT(gated.client.exchange(extended("select countersign.check($1)", {std::nullopt})), "E(42883) Z(I)");
        COMPARE_TEXT(gated.client.query("select countersign.check('select'); delete from notes"), "E(0A000) Z(I)");
    }
};

COUNTERSIGN_TEST(GateCallTest)

} // namespace countersign::test

#include "GateCallTest.moc"
