#include "BusService.h"
#include "Workplace.h"

#include <QFile>

#include <algorithm>
#include <array>
#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

using namespace countersign;

namespace {

void unlockFromStrip(test::Console& console)
{
    console.click("toggleLock");
    console.type("passphrase", test::passphrase);
    console.click("unlock");
    test::waitUntil("the key to unlock", [&console] { return !console.shows("unlockDialog"); });
}

/// With each byte inverted, so that the test does not hold what it looks for.
using InvertedSeed = std::array<unsigned char, signing::SigningKey::seedSize>;

bool holdsSeed(std::span<const unsigned char> bytes, const InvertedSeed& seed)
{
    const unsigned char* next = bytes.data();
    const unsigned char* const end = next + bytes.size();
    while ((next = static_cast<const unsigned char*>(
                std::memchr(next, seed[0] ^ 0xff, static_cast<std::size_t>(end - next)))) != nullptr &&
           end - next >= std::ssize(seed)) {
        if (std::equal(seed.begin(), seed.end(), next++, [](int left, int right) { return (left ^ right) == 0xff; })) {
            return true;
        }
    }
    return false;
}

bool holdsSeed(const QFile& memory, qint64 start, qint64 end, const InvertedSeed& seed)
{
    std::vector<unsigned char> block(1 << 16);
    bool isFound = false;
    for (qint64 at = start; at < end && !isFound; at += std::ssize(block) - std::ssize(seed)) {
        const auto wanted = std::min(block.size(), static_cast<std::size_t>(end - at));
        const ssize_t size = ::pread(memory.handle(), block.data(), wanted, at);
        isFound = size > 0 && holdsSeed(std::span(block).first(static_cast<std::size_t>(size)), seed);
        ::explicit_bzero(block.data(), block.size());
    }
    return isFound;
}

/// The permissions of each of this process's heaps, stacks and other anonymous mappings that holds the seed, and of
/// the mapping that follows it.
QStringList placesOf(const InvertedSeed& seed)
{
    constexpr qint64 sanitizerShadow = 200 << 20;
    QFile maps("/proc/self/maps");
    QFile memory("/proc/self/mem");
    if (!maps.open(QFile::ReadOnly) || !memory.open(QFile::ReadOnly | QFile::Unbuffered)) {
        throw std::runtime_error("Cannot read this process's own memory");
    }
    const QStringList lines = QString::fromUtf8(maps.readAll()).split('\n');
    QStringList places;
    for (qsizetype line = 0; line + 1 < lines.size(); ++line) {
        const QString permissions = lines[line].section(' ', 1, 1);
        const qint64 start = lines[line].section('-', 0, 0).toLongLong(nullptr, 16);
        const qint64 end = lines[line].section(' ', 0, 0).section('-', 1).toLongLong(nullptr, 16);
        if (!lines[line].contains('/') && permissions.startsWith('r') && end - start < sanitizerShadow &&
            holdsSeed(memory, start, end, seed)) {
            places << permissions + ' ' + lines[line + 1].section(' ', 1, 1);
        }
    }
    return places;
}

} // namespace

class LockingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void unlocksAndLocksOnDemand();
    void locksWhenTheOperatorLeaves_data();
    void locksWhenTheOperatorLeaves();
    void delaysSleepUntilItHasLocked();
    void locksWhenIdle();
    void letsALockOvertakeAnUnlocking();
    void keepsTheSeedInGuardedMemoryOnly();

private:
    test::Console& console() { return m_place->console; }
    bool isLocked() { return !console().keys().signingKey(); }

    test::BusService m_logind{"org.freedesktop.login1", "/org/freedesktop/login1"};
    std::optional<test::Workplace> m_place;
};

void LockingTest::initTestCase()
{
    m_place.emplace(std::nullopt, test::Workplace::Key::Keychain);
    console().createKey();
    m_place->gate.approvers() = {{"alice", console().keys().publicKey().value()}};
    EVENTUALLY_EQUAL(console().text("keyStatus"), "Key locked");
    console().open(test::Console::Queue);
}

void LockingTest::unlocksAndLocksOnDemand()
{
    test::photograph(console().window(), "strip-locked");
    console().click("toggleLock");
    console().type("passphrase", "not the passphrase");
    QTest::keyClick(&console().widget("passphrase"), Qt::Key_Return);
    EVENTUALLY(console().text("unlockStatus").contains("not this key's passphrase"));
    test::photograph(console().widget("unlockDialog"), "unlock");
    console().click("cancel");
    QVERIFY(isLocked());

    unlockFromStrip(console());
    QCOMPARE(console().text("keyStatus"), "Key unlocked");
    console().click("toggleLock");
    QVERIFY(isLocked());
    unlockFromStrip(console());
    m_place->press(Qt::CTRL | Qt::Key_L);
    QVERIFY(isLocked());
}

void LockingTest::locksWhenTheOperatorLeaves_data()
{
    QTest::addColumn<QString>("interface");
    QTest::addColumn<QString>("name");
    QTest::addColumn<QVariantList>("arguments");
    const auto add = [](const char* interface, const char* name, const QVariantList& arguments) {
        QTest::newRow(interface) << interface << name << arguments;
    };
    add("org.freedesktop.ScreenSaver", "ActiveChanged", {true});
    add("org.gnome.ScreenSaver", "ActiveChanged", {true});
    add("org.freedesktop.login1.Session", "Lock", {});
}

void LockingTest::locksWhenTheOperatorLeaves()
{
    QFETCH(const QString, interface);
    QFETCH(const QString, name);
    QFETCH(const QVariantList, arguments);
    unlockFromStrip(console());
    QVERIFY(!isLocked());
    m_logind.broadcast(interface, name, arguments);
    EVENTUALLY(isLocked());
}

void LockingTest::delaysSleepUntilItHasLocked()
{
    std::array<int, 2> ends{};
    QCOMPARE(::pipe2(ends.data(), O_CLOEXEC), 0);
    m_logind.answers["Inhibit"] = {QVariant::fromValue(QDBusUnixFileDescriptor(ends[1]))};
    ::close(ends[1]);
    const auto isReleased = [&ends] {
        pollfd watched{ends[0], POLLIN, 0};
        return ::poll(&watched, 1, 0) == 1;
    };
    m_logind.broadcast("org.freedesktop.login1.Manager", "PrepareForSleep", {false});
    EVENTUALLY_EQUAL(m_logind.calls["Inhibit"].size(), 2);
    QCOMPARE(m_logind.calls["Inhibit"].last().last(), "delay");
    m_logind.answers.clear();
    unlockFromStrip(console());
    QVERIFY(!isReleased());

    m_logind.broadcast("org.freedesktop.login1.Manager", "PrepareForSleep", {true});
    EVENTUALLY(isReleased());
    QVERIFY(isLocked());
    ::close(ends[0]);
}

void LockingTest::locksWhenIdle()
{
    unlockFromStrip(console());
    console().keys().setIdleLimit(std::chrono::seconds(2));
    // The limit has passed when the key is pressed, but no timer has had its turn.
    QTest::qSleep(2100);
    QTest::keyClick(&console().window(), Qt::Key_A);
    QCoreApplication::processEvents();
    QVERIFY(!isLocked());
    EVENTUALLY(isLocked());
    console().keys().setIdleLimit(ui::KeyHolder::defaultIdleLimit);
}

void LockingTest::letsALockOvertakeAnUnlocking()
{
    QString problem;
    console().keys().unlock(test::passphrase, this, [&problem](const auto& why) { problem = why.value_or("none"); });
    console().keys().lock();
    EVENTUALLY(!problem.isEmpty());
    VERIFY_CONTAINS(problem, "locked meanwhile");
    QVERIFY(isLocked());
}

void LockingTest::keepsTheSeedInGuardedMemoryOnly()
{
    const auto id = m_place->gate.hold(test::cascadingDelete());
    console().click("approve");
    console().type("confirm", "app");
    console().sign();
    QCOMPARE(m_place->gate.record(id).receipts.size(), 1U);
    InvertedSeed seed{};
    std::ranges::transform(console().keys().signingKey().value().seed(), seed.begin(),
                           [](unsigned char byte) { return static_cast<unsigned char>(~byte); });
    QCOMPARE(placesOf(seed), QStringList("r--p ---p"));
    console().keys().lock();
    QCOMPARE(placesOf(seed), QStringList());
}

COUNTERSIGN_TEST(LockingTest)
#include "LockingTest.moc"
