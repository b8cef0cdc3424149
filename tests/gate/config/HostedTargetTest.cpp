#include "config/Config.h"
#include "hosting/Address.h"
#include "os/Files.h"
#include "os/TemporaryDirectory.h"
#include "support/Registry.h"

namespace countersign::test {

/// The hosts here are only ever text.
class HostedTargetTest : public QObject {
    Q_OBJECT

    static inline const std::string ref = "abcdefghijklmnopqrst";
    static inline const std::string pooled = "postgresql://postgres." + ref + ":pw@aws-0-eu-west-1.pooler.supabase.com";
    static inline const std::string direct = "postgresql://postgres:pw@db." + ref + ".supabase.co";

    static config::Target load(const std::string& url, const std::string& more = {})
    {
        const os::TemporaryDirectory folder;
        os::writeFile(folder.path() / "ca.pem", "-----BEGIN CERTIFICATE-----");
        os::writeFile(folder.path() / "gate.toml", "[targets.app]\nurl = '" + url + "'\n" + more);
        return config::load(folder.path() / "gate.toml").targets.at("app");
    }

    static QString errorOf(const std::string& url, const std::string& more = {})
    {
        try {
            load(url, more);
            return {};
        } catch (const config::ConfigError& error) {
            return error.what();
        }
    }

private slots:
    void readsTheProjectAndTheRole()
    {
        using hosting::Address;
        QCOMPARE(hosting::recognize(pooled + ":5432/postgres"), (Address{ref, "postgres", 12}));
        QCOMPARE(hosting::recognize(direct + "/postgres"), (Address{ref, "postgres"}));
        QCOMPARE(hosting::recognize("user=a.b host=DB." + ref + ".Supabase.co."), (Address{ref, "a.b"}));
        QCOMPARE(hosting::recognize("user=a.b." + ref + " host=localhost"), (Address{ref, "a.b", 12}));
        QCOMPARE(hosting::recognize("user=me host=x.pooler.supabase.com options=reference=" + ref),
                 (Address{ref, "me", 12}));
        QCOMPARE(hosting::recognize(direct + ".example.com/postgres"), (Address{"", "postgres"}));
        QCOMPARE(hosting::recognize("user=first.last host=db.example.com"), (Address{"", "first.last"}));
    }

    void explainsATransactionPooler()
    {
        for (const auto& url : {pooled + ":6543/postgres", direct + ":6543/postgres",
                                pooled + ":6543/postgres?pgbouncer=true", pooled + ":5432,other:6543/postgres"}) {
            QVERIFY2(errorOf(url).contains("line 2: `targets.app.url` leads to a transaction pooler"),
                     qPrintable(errorOf(url)));
        }
        QCOMPARE(errorOf("postgresql://me@db.example.com:6543/app"), "");
    }

    void limitsConnections()
    {
        QCOMPARE(load(pooled).maxConnections, 12U);
        QCOMPARE(load(pooled, "max_connections = 7").maxConnections, 7U);
        QVERIFY(!load(direct).maxConnections);
        QVERIFY(errorOf(direct, "max_connections = 6").contains("more than the 6"));
    }

    void verifiesOnceAnAuthorityIsNamed()
    {
        QVERIFY(load(direct + "/postgres?sslmode=require", "ca_file = 'ca.pem'").url.find("sslmode=verify-full") !=
                std::string::npos);
        QVERIFY(errorOf(direct + "/postgres?sslmode=disable", "ca_file = 'ca.pem'").contains("sslmode=disable"));
        QVERIFY(errorOf(direct, "ca_file = 'gone.pem'").contains("ca_file"));
    }
};

COUNTERSIGN_TEST(HostedTargetTest)

} // namespace countersign::test

#include "HostedTargetTest.moc"
