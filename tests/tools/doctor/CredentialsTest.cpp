#include "doctor/credentials/Credentials.h"
#include "CredentialSamples.h"
#include "Household.h"
#include "support/Keyring.h"
#include "support/Registry.h"

#include <QtDBus/QDBusArgument>
#include <QtDBus/QDBusConnection>
#include <QtDBus/QDBusMessage>
#include <QtDBus/QDBusMetaType>

#include <sys/stat.h>

namespace countersign::doctor {

class CredentialsTest : public QObject {
    Q_OBJECT

    static Subject threeTargets()
    {
        Subject subject;
        subject.installation.agents = {"assistant"};
        subject.installation.targets = {
            {"far", {{"db.example.com", 5432}, {"standby.example.com", 5433}}, "shop", "migrator"},
            {"near", {{"127.0.0.1", 5432}}, "app", "keeper"},
            {"hosted", {{"aws-0-eu-west-1.pooler.supabase.com", 5432}}, "postgres", "postgres", test::ownRef}};
        for (const auto& target : subject.installation.targets) {
            subject.health.emplace(target.name, model::TargetHealth());
        }
        return subject;
    }

    static Section search(const test::Household& household, SearchBounds bounds = {})
    {
        return findCredentials(threeTargets(), false, household.surroundings(),
                               searchFolders({household.project}, bounds));
    }

    /// Such as `far:1 ?near:2`.
    static QString digestOf(const Section& section)
    {
        QStringList parts;
        for (const Finding& finding : section.findings) {
            QString part = (finding.status == Status::Unknown ? "?" : "") + QString::fromStdString(finding.target);
            for (const std::size_t line : finding.lines) {
                part += ":" + QString::number(line);
            }
            parts << part;
        }
        return parts.join(' ');
    }

    static QDBusMessage::MessageType storeAsSupabaseCli(const QString& address, const QString& name)
    {
        using Attributes = QMap<QString, QString>;
        qDBusRegisterMetaType<Attributes>();
        const QDBusConnection bus = QDBusConnection::connectToBus(address, "supabase");
        const auto call = [&](const QString& path, const QString& interface, const char* method,
                              const QVariantList& values) {
            auto message = QDBusMessage::createMethodCall("org.freedesktop.secrets", "/org/freedesktop/secrets" + path,
                                                          "org.freedesktop.Secret." + interface, method);
            message.setArguments(values);
            return bus.call(message);
        };
        const QVariant session =
            call("", "Service", "OpenSession", {"plain", QVariant::fromValue(QDBusVariant(""))}).arguments().value(1);
        QDBusArgument secret;
        secret.beginStructure();
        secret << session.value<QDBusObjectPath>() << QByteArray() << QByteArray("CANARY") << QString("text/plain");
        secret.endStructure();
        const QVariantMap properties{
            {"org.freedesktop.Secret.Item.Attributes",
             QVariant::fromValue(Attributes{{"service", "Supabase CLI"}, {"username", name}})}};
        return call("/aliases/default", "Collection", "CreateItem", {properties, QVariant::fromValue(secret), true})
            .type();
    }

private slots:
    void tellsWhereAndNeverWhat_data() { test::addCredentialSamples(); }

    void tellsWhereAndNeverWhat()
    {
        QFETCH(QString, file);
        QFETCH(QByteArray, text);
        const test::Household household;
        const auto path = household.write(file.toStdString(), text.toStdString());
        const Report report{.credentials = search(household)};
        QTEST(digestOf(report.credentials), "expected");
        for (const Finding& finding : report.credentials.findings) {
            QCOMPARE(finding.where, path.string());
        }
        // The folder's name is random, and may spell anything.
        QString output = QString::fromStdString(renderText(report) + renderJson(report));
        QVERIFY(!output.remove(household.home.c_str()).contains("CAN"));
    }

    void namesTheVariable()
    {
        test::Household household;
        household.environment.insert({{"A", "two\nlines"},
                                      {"DATABASE_URL", "postgres://bob:CANARY@db.example.com/shop"},
                                      {"PGHOST", "localhost"},
                                      {"PGPASSWORD", "CANARY"},
                                      {"PGPASSFILE", household.write("passwords", "db.example.com:*:*:*:CANARY")}});
        const Findings findings = search(household).findings;
        QCOMPARE(findings.size(), 3U);
        QCOMPARE(findings[0].where, "the variable DATABASE_URL");
        QCOMPARE(findings[1].where, "the variable PGPASSWORD");
        QCOMPARE(findings[2].where, (household.project / "passwords").string());
        QVERIFY(findings[0].mend.find("rotate") != std::string::npos);
    }

    void aRemoteGatesLoopbackIsUnknown()
    {
        const test::Household household;
        household.write(".env", "A=postgres://bob:x@localhost/app\nB=postgres://bob:x@db.example.com/shop");
        QCOMPARE(digestOf(findCredentials(threeTargets(), true, household.surroundings(),
                                          searchFolders({household.project}))),
                 "far:2 ?near:1");
    }

    void whatCannotBeReadIsUnknown()
    {
        const test::OrdinaryUser user;
        const test::Household household;
        const auto& project = household.project;
        QCOMPARE(::mkfifo((project / ".env.1-pipe").c_str(), 0600), 0);
        std::filesystem::create_symlink(".env.2-loop", project / ".env.2-loop");
        std::filesystem::create_symlink("/dev/zero", project / ".env.3-endless");
        std::filesystem::permissions(household.write(".env.4-closed", "A=1"), std::filesystem::perms::none);
        household.write(".env.5-binary", std::string("\x7F\0\0\xFF", 4));
        household.write(".env.6-one-word", QByteArray("a=").repeated(1'000'000).toStdString());
        std::filesystem::resize_file(household.write(".env.7-huge", "A=1"), 4 * mostBytesRead);
        // None of these hides anything.
        std::filesystem::create_directory(project / ".env");
        std::filesystem::create_symlink("nowhere", project / ".env.dangling");
        std::filesystem::create_directory_symlink(".", project / "again");
        std::filesystem::create_symlink("/dev/null", household.home / ".bash_history");

        const Section section = search(household);
        QCOMPARE(digestOf(section), "? ? ? ? ? ? ?");
        QCOMPARE(section.findings.back().message, "Only its first 16 MiB were read.");
    }

    void saysWhenTheSearchWasCutShort()
    {
        const test::Household household;
        household.write("a/b/c/.env", "U=postgres://bob:x@db.example.com/shop");
        QCOMPARE(digestOf(search(household, {.depth = 3})), "far:1");
        QCOMPARE(search(household, {.depth = 2}).findings.at(0).message, "The search went no deeper than 2 folders.");
        QCOMPARE(search(household, {.entries = 2}).findings.at(0).message,
                 "The search stopped after 2 files and folders.");
    }

    void seesTheSupabaseCliInTheKeychain()
    {
        const test::Keyring keyring;
        test::Household household;
        household.environment["DBUS_SESSION_BUS_ADDRESS"] = *keyring.environment().at("DBUS_SESSION_BUS_ADDRESS");
        const QString address = household.environment["DBUS_SESSION_BUS_ADDRESS"].c_str();
        QCOMPARE(storeAsSupabaseCli(address, "zyxwvutsrq9876543210"), QDBusMessage::ReplyMessage);
        QCOMPARE(digestOf(search(household)), "");
        QCOMPARE(storeAsSupabaseCli(address, "access-token"), QDBusMessage::ReplyMessage);
        QCOMPARE(storeAsSupabaseCli(address, test::ownRef), QDBusMessage::ReplyMessage);
        QCOMPARE(digestOf(search(household)), "hosted hosted");

        household.environment["DBUS_SESSION_BUS_ADDRESS"] = "unix:path=" + (household.home / "no-bus").string();
        QCOMPARE(digestOf(search(household)), "?");
    }
};

COUNTERSIGN_TEST(CredentialsTest)

} // namespace countersign::doctor

#include "CredentialsTest.moc"
