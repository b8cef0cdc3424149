#include "gate/clients/Clients.h"
#include "sql/Parser.h"

namespace countersign::test {

/// The gate's parser and the server may each be older or newer than a piece of syntax.
class NewerSyntaxTest : public QObject {
    Q_OBJECT

private slots:
    void isHeldIfOnlyTheServerKnowsIt_data()
    {
        QTest::addColumn<QString>("query");
        QTest::addColumn<int>("since");
        QTest::addColumn<bool>("isExtended");
        const auto add = [](const char* name, const char* query, int since) {
            QTest::addRow("%s, simple", name) << query << since << false;
            QTest::addRow("%s, extended", name) << query << since << true;
        };
        add("IS JSON", "select count(*) from teams where '{}' is json", 16);
        add("no alias", "select count(*) from (select id from teams)", 16);
        add("AT LOCAL", "select count(now() at local) from teams", 17);
    }

    void isHeldIfOnlyTheServerKnowsIt()
    {
        QFETCH(const QString, query);
        QFETCH(const int, since);
        QFETCH(const bool, isExtended);
        Gated gated;
        const auto text = query.toStdString();
        const int serverVersion = std::stoi(gated.database.value("show server_version"));
        const bool isHeld = serverVersion >= since && sql::grammarVersion() < since;

        gated.client.send(isExtended ? extended(text) : std::vector<wire::FrontendMessage>{wire::Query{text}});
        if (isHeld) {
            const auto held = gated.gate.nextPending();
            QCOMPARE(held.request.statementClass, model::StatementClass::Opaque);
            QVERIFY(held.request.statements.at(0).reasons.at(0).find("the gate's parser") != std::string::npos);
            gated.gate.approve(held);
        }
        const auto replies = gated.client.receive();
        QVERIFY2(replies.ends_with(serverVersion >= since ? "D(8) C(SELECT 1) Z(I)" : "E(42601) Z(I)"),
                 replies.c_str());
        QCOMPARE(heldBy(gated.gate).empty(), !isHeld);
    }

    void aMistakeBesideItComesBackAtOnce()
    {
        Gated gated(unattended(model::Mode::Strict));
        WireClient direct(gated.database.url());
        const auto* const text = "select '{}' is json from from teams";
        COMPARE_TEXT(direct.query(text), "E(42601) Z(I)");
        COMPARE_TEXT(gated.client.query(text), "E(42601) Z(I)");
        COMPARE_TEXT(gated.client.lastError().message(), direct.lastError().message());
        COMPARE_TEXT(heldBy(gated.gate), "");
    }
};

COUNTERSIGN_TEST(NewerSyntaxTest)

} // namespace countersign::test

#include "NewerSyntaxTest.moc"
