#include "postgres/Url.h"
#include "postgres/Backend.h"
#include "support/Registry.h"

using namespace countersign;

class UrlTest : public QObject {
    Q_OBJECT

private slots:
    void survivesARoundTrip()
    {
        const std::vector<postgres::ConnectionOptions> cases = {
            {},
            {{"host", "db"}, {"port", "6"}, {"user", "a@b"}, {"password", "p@:/?&= %'é"}, {"dbname", "x/y"}},
            {{"host", "/run/some folder"}, {"options", "-c a=b"}, {"application_name", ""}},
            {{"host", "::1"}, {"port", "7"}, {"password", "alone"}},
            {{"host", "a,b"}, {"port", "1,2"}},
        };
        for (const auto& options : cases) {
            QVERIFY2(postgres::parseUrl(postgres::toUrl(options)) == options, postgres::toUrl(options).c_str());
        }
    }

    void changesOptionsInEitherForm()
    {
        QCOMPARE(postgres::withOptions("host=db user=me dbname=old sslmode=require", {{"dbname", "new"}}),
                 "postgresql://me@db/new?sslmode=require");
    }

    void locatesWithDefaults()
    {
        qunsetenv("PGPORT");
        qunsetenv("PGDATABASE");
        QVERIFY(postgres::locate("postgres://me:secret@db") == (postgres::Location{"db", 5432, "me", "me"}));
        QVERIFY(postgres::locate("postgres://me@[::1]:7,b:8/app") == (postgres::Location{"::1", 7, "app", "me"}));
        QVERIFY_THROWS_EXCEPTION(postgres::ConnectionError, postgres::locate("postgres://me@db:70000"));
    }

    void neverQuotesAMalformedUrl_data()
    {
        QTest::addColumn<QString>("url");
        for (const char* url :
             {"postgres://me:hunter2%zz@db", "postgres://me:a@hunter2@db", "postgres://me:hunter2/a@db",
              "postgres://me:1/hunter2@db", "postgres://me:hunter2@[::1", "password=a hunter2", "mysql://me:hunter2@db",
              "postgres://me@db?hunter2=\"x"}) {
            QTest::newRow(url) << url;
        }
    }

    void neverQuotesAMalformedUrl()
    {
        QFETCH(QString, url);
        try {
            postgres::parseUrl(url.toStdString());
            QFAIL("accepted");
        } catch (const postgres::ConnectionError& error) {
            QVERIFY2(!QString(error.what()).contains("hunter2"), error.what());
        }
    }
};

COUNTERSIGN_TEST(UrlTest)
#include "UrlTest.moc"
