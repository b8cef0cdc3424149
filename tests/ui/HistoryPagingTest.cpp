#include "Browsing.h"
#include "Deployment.h"
#include "ScriptedGate.h"
#include "ui/history/HistoryModel.h"

#include <QAbstractItemModelTester>
#include <QScrollBar>
#include <QSignalSpy>

using namespace countersign;

/// A history that is longer than the console holds, and that grows while it is read.
class HistoryPagingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void init();
    void holdsOnlyTheLinesNearTheView();
    void dropsTheAnswerToAnEarlierSearch();
    void addsNewEntriesWithoutMovingAnything();
    void offersABurstInsteadOfLeavingAHole();
    void returnsAfterARestart();
    void saysWhenItCannotBeRead();
    void cleanupTestCase();

private:
    static constexpr int writes = 950;

    static QString job(int number) { return QString("insert into jobs values (%1)").arg(number); }
    QStringList entries() { return test::listedEntries(*m_console); }
    QAbstractItemView& list() { return m_console->view("entries"); }
    ui::HistoryModel& lines() { return dynamic_cast<ui::HistoryModel&>(*list().model()); }

    std::optional<test::Deployment> m_site;
    std::optional<test::Console> m_console;
};

void HistoryPagingTest::initTestCase()
{
    m_site.emplace(test::GateOptions{.mode = model::Mode::Write});
    std::vector<ledger::Event> past;
    past.reserve(writes);
    for (int number = 0; number < writes; ++number) {
        past.emplace_back(test::passedWrite(job(number).toStdString()));
    }
    test::recordPast(m_site->gate, past);
}

void HistoryPagingTest::init()
{
    m_console.emplace(m_site->gate.socket(), m_site->gate.key());
    m_console->open(test::Console::History);
    (new QAbstractItemModelTester(&lines(), &lines()))->setUseFetchMore(false);
    test::chooseFilter(*m_console, "kindFilter", "Write");
    EVENTUALLY(entries().value(0).startsWith("insert") && !lines().isSearching());
}

void HistoryPagingTest::holdsOnlyTheLinesNearTheView()
{
    QCOMPARE(lines().rowCount(), ui::HistoryModel::pageSize);
    EVENTUALLY_EQUAL(m_console->text("historyStatus"), "950 entries");
    test::waitUntil("the oldest entry", [this] {
        QTest::keyClick(&list(), Qt::Key_End);
        return m_console->text("entryDetail").contains(job(0));
    });
    QCOMPARE(lines().rowCount(), writes);
    QVERIFY(!lines().canFetchMore({}));
    QVERIFY(writes - entries().count("Reading…") <= 2 * ui::HistoryModel::reach + 1);
    QVERIFY(lines().lineAt(0) == nullptr);

    QTest::keyClick(&list(), Qt::Key_Home);
    EVENTUALLY(m_console->text("entryDetail").contains(job(writes - 1)));
    QCOMPARE(entries().at(5), job(writes - 6));
    QCOMPARE(lines().rowCount(), writes);
}

void HistoryPagingTest::dropsTheAnswerToAnEarlierSearch()
{
    const QSignalSpy resets(&lines(), &QAbstractItemModel::modelReset);
    lines().search({.text = "777"});
    lines().search({.text = "jobs 888"});
    EVENTUALLY(!lines().isSearching());
    QCOMPARE(entries(), QStringList(job(888)));
    QCOMPARE(resets.size(), 1);
}

void HistoryPagingTest::addsNewEntriesWithoutMovingAnything()
{
    list().setCurrentIndex(lines().index(40));
    const QPersistentModelIndex selected = list().currentIndex();
    const QRect place = list().visualRect(selected);
    const char* insertion = "insert into teams values (90, 'New')";
    QCOMPARE(os::run(m_site->psql(insertion)).errors, "");
    EVENTUALLY_EQUAL(entries().front(), insertion);
    QCOMPARE(list().currentIndex().row(), 41);
    QCOMPARE(list().visualRect(selected), place);
    EVENTUALLY(m_console->text("entryDetail").contains(job(writes - 41)));
    EVENTUALLY_EQUAL(m_console->text("historyStatus"), "951 entries");
}

void HistoryPagingTest::offersABurstInsteadOfLeavingAHole()
{
    const QStringList before = entries();
    os::Command psql = m_site->psql("select 1");
    for (int team = 100; team < 220; ++team) {
        psql.arguments.insert(psql.arguments.end() - 1,
                              {"-c", "insert into teams values (" + std::to_string(team) + ", 'Burst')"});
    }
    QCOMPARE(os::run(psql).errors, "");
    EVENTUALLY_EQUAL(m_console->text("reloadHistory"), "Show newer entries");
    QCOMPARE(entries(), before);
    test::photograph(m_console->window(), "history-behind");
    m_console->click("reloadHistory");
    EVENTUALLY_EQUAL(entries().front(), "insert into teams values (219, 'Burst')");
    QVERIFY(!m_console->shows("reloadHistory"));
}

void HistoryPagingTest::returnsAfterARestart()
{
    const QStringList before = entries();
    m_site->gate.stop();
    EVENTUALLY_EQUAL(m_console->text("noticeTitle"), "The gate is not connected");
    m_site->gate.start();
    EVENTUALLY_EQUAL(entries(), before);
}

void HistoryPagingTest::saysWhenItCannotBeRead()
{
    // It does not know the history's calls.
    test::ScriptedGate gate;
    m_console.emplace(gate.socket(), gate.key());
    m_console->open(test::Console::History);
    EVENTUALLY_EQUAL(m_console->text("noticeTitle"), "The history could not be read");
    QCOMPARE(m_console->text("reloadHistory"), "Try again");
    test::photograph(m_console->window(), "history-failed");
}

void HistoryPagingTest::cleanupTestCase()
{
    m_console.reset();
    m_site.reset();
}

COUNTERSIGN_TEST(HistoryPagingTest)
#include "HistoryPagingTest.moc"
