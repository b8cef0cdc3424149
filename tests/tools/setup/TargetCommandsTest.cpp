#include "../VerifyEnds.h"
#include "Newcomer.h"
#include "os/Files.h"
#include "postgres/Url.h"
#include "support/Leftover.h"
#include "support/Pooler.h"
#include "support/Registry.h"

namespace countersign::test {

class TargetCommandsTest : public QObject {
    Q_OBJECT

    void addToConfig(const std::string& lines) const
    {
        os::writeFile(m_user->configFile(), os::readFile(m_user->configFile()) + lines);
    }

    [[nodiscard]] std::set<std::filesystem::path> files() const
    {
        return {std::filesystem::directory_iterator(m_user->folder()), {}};
    }

    void setUpStoppedGate() const { QCOMPARE(os::run(m_user->init({"--no-start"}, m_first.url())).status, 0); }

    Database m_first{Database::Content::Empty};
    Database m_second;
    std::optional<Newcomer> m_user;

private slots:
    void init() { m_user.emplace(); }

    void targetsComeAndGoOnARunningGate()
    {
        const auto started = os::run(m_user->init({}, m_first.url()));
        const Leftover gate(std::stoi(captured("kill (\\d+)", started.output)));
        const auto url = postgres::withOptions(captured("(postgresql:\\S+)", started.output), {{"dbname", "shop"}});
        const std::string before = os::readFile(m_user->configFile());

        const auto added =
            m_user->edit({"target", "add", "shop", "--agent", "assistant", "--mode", "write"}, m_second.url() + "\r\n");
        VERIFY_ENDS(added, 0, "Built the twin");
        QCOMPARE(postgres::Connection(url).query("select count(*) from teams").rows.at(0).at(0), "8");
        QCOMPARE(std::filesystem::status(m_user->folder() / "shop.url").permissions(), os::privateFile);
        const std::string rules = os::readFile(m_user->folder() / "shop.access.toml");
        QVERIFY(rules.find("unconfirmed = true") != std::string::npos);

        const std::string place = "127.0.0.1:" + std::to_string(server().port()) + " / ";
        QCOMPARE(QString::fromStdString(m_user->edit({"target", "list"}).output).simplified().toStdString(),
                 "app production strict " + place + m_first.name() + " as migrator shop production write " + place +
                     m_second.name() + " as migrator");

        VERIFY_ENDS(m_user->edit({"target", "remove", "shop"}), 0, "The agent assistant now reaches app.");
        QVERIFY_THROWS_EXCEPTION(postgres::ConnectionError, postgres::Connection{url});
        QCOMPARE(os::readFile(m_user->configFile()), before);
        QVERIFY(!exists(m_user->folder() / "shop.url"));
        QCOMPARE(os::readFile(m_user->folder() / "shop.access.toml"), rules);
    }

    void addMakesTheChecksOfInit()
    {
        setUpStoppedGate();
        const std::string text = os::readFile(m_user->configFile());
        const auto before = files();
        const Pooler pooler(m_second);
        const std::string wrong = postgres::withOptions(m_second.url(), {{"password", "wrong"}});
        VERIFY_ENDS(m_user->edit({"target", "add", "shop"}, wrong), 1, "password authentication failed");
        VERIFY_ENDS(m_user->edit({"target", "add", "shop"}, pooler.url()), 1, "not trusted here");
        VERIFY_ENDS(m_user->edit({"target", "add", "shop"}), 1, "no database URL");
        VERIFY_ENDS(m_user->edit({"target", "add", "app"}, m_second.url()), 1, "already a target");
        VERIFY_ENDS(m_user->edit({"target", "add", "../up"}, m_second.url()), 1, "will not do");
        VERIFY_ENDS(m_user->edit({"target", "add", "shop", "--agent", "other"}, m_second.url()), 1, "no agent");
        QCOMPARE(os::readFile(m_user->configFile()), text);
        QVERIFY(files() == before);

        VERIFY_ENDS(m_user->edit({"target", "add", "shop", "--ca-file", pooler.certificate("root")}, pooler.url()), 0,
                    "verifies the server's certificate");
        VERIFY_ENDS(m_user->edit({"target", "remove", "shop"}), 0, "shop.ca.pem");
    }

    void removeEditsListsOfAnyShapeAndKeepsSharedFiles()
    {
        setUpStoppedGate();
        const std::string head = "\n[targets.copy]\nurl_file = './app.url'\n\n[agents.'two']\nverifier = '" +
                                 m_user->config().agents.at("assistant").verifier + "'\n";
        addToConfig(head + "targets = [  # both [of them]\n  'app',\n  'copy',\n]  # a remark\n");
        VERIFY_ENDS(m_user->edit({"target", "remove", "app"}), 0, "assistant now reaches no target");
        QVERIFY(os::readFile(m_user->configFile()).ends_with(head + "targets = [\"copy\"]  # a remark\n"));
        QCOMPARE(m_user->config().targets.at("copy").url, m_first.url());
    }

    void removeRefusesWhatItCannotEdit()
    {
        setUpStoppedGate();
        addToConfig("[targets]\ninline = { url_file = 'app.url' }\n[standing_rules.notes]\nagents = ['assistant']\n"
                    "targets = ['app']\nrelations = ['public.notes']\nactions = ['insert']\nmax_rows = 1\n");
        const std::string text = os::readFile(m_user->configFile());
        VERIFY_ENDS(m_user->edit({"target", "remove", "app"}), 1, "the standing rule `notes`");
        VERIFY_ENDS(m_user->edit({"target", "remove", "inline"}), 1, "by hand");
        VERIFY_ENDS(m_user->edit({"target", "remove", "other"}), 1, "no target");
        QCOMPARE(os::readFile(m_user->configFile()), text);
    }
};

COUNTERSIGN_TEST(TargetCommandsTest)

} // namespace countersign::test

#include "TargetCommandsTest.moc"
