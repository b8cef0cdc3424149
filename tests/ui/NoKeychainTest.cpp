#include "Scene.h"
#include "support/Keyring.h"

using namespace countersign;

namespace {

std::set<std::filesystem::path> filesBelow(const std::filesystem::path& folder)
{
    std::set<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file() && entry.path().parent_path().filename() != "fontconfig") {
            files.insert(entry.path());
        }
    }
    return files;
}

} // namespace

class NoKeychainTest : public QObject {
    Q_OBJECT

private slots:
    void saysSoUntilThereIsOne();
    void storesNothingIfTheKeychainGoesAway();
};

void NoKeychainTest::saysSoUntilThereIsOne()
{
    test::Keyring::forThisProcess().stop();
    test::ScriptedGate gate;
    gate.hold(test::cascadingDelete());
    test::Console console(gate.socket());
    EVENTUALLY_EQUAL(console.text("keyStatus"), "No keychain");
    VERIFY_CONTAINS(console.text("keychainProblem"), "keychain");
    QVERIFY(!console.shows("createKey"));
    test::photograph(console.window(), "key-no-keychain");

    console.open(test::Console::Queue);
    EVENTUALLY(console.text("decisionHint").contains("You need a key"));
    QVERIFY(!console.widget("approve").isEnabled());

    test::Keyring::forThisProcess().start();
    console.open(test::Console::Key);
    console.click("retryKeychain");
    EVENTUALLY(console.shows("createKey"));
}

void NoKeychainTest::storesNothingIfTheKeychainGoesAway()
{
    test::Keyring& keyring = test::Keyring::forThisProcess();
    const test::ScriptedGate gate;
    test::Console console(gate.socket());
    console.type("newPassphrase", test::passphrase);
    console.type("repeatPassphrase", test::passphrase);
    keyring.stop();
    const auto before = filesBelow(keyring.home());
    console.click("createKey");
    EVENTUALLY_EQUAL(console.text("keyStatus"), "No keychain");
    QVERIFY(filesBelow(keyring.home()) == before);
}

COUNTERSIGN_TEST(NoKeychainTest)
#include "NoKeychainTest.moc"
