#include "postgres/ScratchServer.h"
#include "postgres/Connection.h"
#include "support/Registry.h"

using namespace countersign;

class ScratchServerTest : public QObject {
    Q_OBJECT

    static std::string answer(const postgres::ScratchServer& server, std::string_view sql)
    {
        return *postgres::Connection(server.superuserUrl()).executeScript(sql).rows.at(0).at(0);
    }

private slots:
    void servesPrivatelyRestartsAndLeavesNothing()
    {
        std::filesystem::path folder;
        std::string url;
        {
            postgres::ScratchServer server({.settings = {{"work_mem", "7MB"}}});
            folder = server.folder();
            url = server.superuserUrl();
            QCOMPARE(answer(server, "show listen_addresses"), "");
            QCOMPARE(answer(server, "create table kept as select 1; show work_mem"), "7MB");
            QVERIFY_THROWS_EXCEPTION(postgres::ConnectionError,
                                     postgres::Connection(server.url("postgres", "wrong", "postgres")));

            server.stop();
            QVERIFY_THROWS_EXCEPTION(postgres::ConnectionError, postgres::Connection{url});
            server.start();
            QCOMPARE(answer(server, "table kept"), "1");
        }
        QVERIFY(!std::filesystem::exists(folder));
    }

    void saysWhyItDidNotStart()
    {
        try {
            const postgres::ScratchServer server({.settings = {{"no_such_setting", "1"}}});
            QFAIL("started");
        } catch (const std::runtime_error& error) {
            QVERIFY2(QString(error.what()).contains("no_such_setting"), error.what());
        }
    }
};

COUNTERSIGN_TEST(ScratchServerTest)
#include "ScratchServerTest.moc"
