#include "Browsing.h"
#include "Deployment.h"
#include "os/Files.h"
#include "signing/VerifiedAct.h"
#include "ui/history/Timeline.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QDateTimeEdit>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>

using namespace countersign;

/// The History page, on a real gate that has seen some of everything.
class HistoryTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void init();
    void reopensARequestAndChecksItsSignature();
    void showsOtherEntries_data();
    void showsOtherEntries();
    void filters_data();
    void filters();
    void saysThatNothingMatches();
    void narrowsTheTimeOnTheTimeline();
    void takesATypedPeriod();
    void showsHostileTextAsText();
    void checksTheSignatureOfAnAct();
    void exportsBothFormats();
    void saysWhyAnExportFailed();
    void cleanupTestCase();

private:
    static constexpr const char* deletion = "delete from teams where id = 8";
    static constexpr const char* drop = "drop table comments";
    static constexpr const char* insertion = "insert into teams values (90, 'Platypus')";
    static constexpr const char* oldInsertion = "insert into archive values ('wombat')";

    QStringList entries() { return test::listedEntries(*m_console); }
    void choose(const char* filter, const QString& choice) { test::chooseFilter(*m_console, filter, choice); }
    void exportTo(int format, const std::filesystem::path& file);
    void photograph(const QString& name) { test::photograph(m_console->window(), name); }

    std::optional<test::Deployment> m_site;
    std::optional<test::Console> m_console;
};

void HistoryTest::initTestCase()
{
    m_site.emplace(test::GateOptions{.mode = model::Mode::Write, .accessRules = "# Nobody may do anything.\n"});
    test::Gate& gate = m_site->gate;
    const std::string hostile =
        "select '<img src=x><b>quokka</b> \u202Eevil\u202C " + std::string(1'000'000, 'x') + "'";
    test::recordPast(
        gate,
        {test::passedWrite(oldInsertion, "archivist"),
         ledger::StatementRefused{{"<i>mallory</i>", "<hr>"}, "reports", {{.sql = hostile}}},
         ledger::LoginFailed{"intruder", "127.0.0.1", "wrong password"},
         ledger::ReadsCounted{"assistant", "app", os::now(), {{"select * from numbats where id = $1", 1204}}}},
        os::now());

    os::Process approved(m_site->psql(deletion));
    gate.approve(gate.nextPending(), 130);
    QCOMPARE(approved.wait(), 0);
    os::Process rejected(m_site->psql(drop));
    gate.reject(gate.nextPending(), "We still need them");
    QCOMPARE(rejected.wait(), 1);
    QCOMPARE(os::run(m_site->psql(insertion)).errors, "");
}

void HistoryTest::init()
{
    m_console.emplace(m_site->gate.socket(), m_site->gate.key());
    m_console->open(test::Console::History);
    QAbstractItemModel* lines = m_console->view("entries").model();
    new QAbstractItemModelTester(lines, lines);
    EVENTUALLY(entries().contains(insertion));
}

void HistoryTest::reopensARequestAndChecksItsSignature()
{
    m_console->select(static_cast<int>(entries().indexOf(deletion)), "entries");
    EVENTUALLY(m_console->text("signatures").contains("valid, by alice's key"));
    VERIFY_CONTAINS(m_console->text("signatures"), m_site->gate.key().publicKey().fingerprint().c_str());
    QCOMPARE(m_console->text("outcomeState"), "Succeeded");
    EVENTUALLY(m_console->text("sql").contains(deletion));
    VERIFY_CONTAINS(m_console->text("outcome"), "public.comments: 100 deleted");
    VERIFY_CONTAINS(m_console->text("decisions"), "Approved by alice");
    VERIFY_CONTAINS(m_console->text("decisions"), "at most 130 rows");
    QVERIFY(!m_console->shows("approve"));
    photograph("history");

    QTest::keyClick(&m_console->view("entries"), Qt::Key_Up);
    EVENTUALLY(m_console->text("decisions").contains("We still need them"));
    QCOMPARE(m_console->text("outcomeState"), "Rejected");
}

void HistoryTest::showsOtherEntries_data()
{
    QTest::addColumn<QString>("kind");
    QTest::addColumn<QString>("title");
    QTest::addColumn<QString>("detail");
    QTest::newRow("write") << "Write"
                           << "Write passed" << insertion;
    QTest::newRow("read") << "Read"
                          << "reads"
                          << "1204 × select * from numbats";
    QTest::newRow("login") << "Failed login"
                           << "Login failed"
                           << "wrong password";
    QTest::newRow("configuration") << "Configuration"
                                   << "Configuration loaded"
                                   << "alice: ssh-ed25519";
    QTest::newRow("rules") << "Rules"
                           << "Rules changed"
                           << "# Nobody may do anything.";
}

void HistoryTest::showsOtherEntries()
{
    QFETCH(const QString, kind);
    QFETCH(const QString, title);
    QFETCH(const QString, detail);
    choose("kindFilter", kind);
    EVENTUALLY(m_console->text("entryTitle").contains(title) && m_console->text("entryDetail").contains(detail));
    photograph(QString("history-") + QTest::currentDataTag());
}

void HistoryTest::filters_data()
{
    QTest::addColumn<QString>("choice");
    QTest::addColumn<QStringList>("expected");
    QTest::newRow("kindFilter") << "Request" << QStringList{drop, deletion};
    QTest::newRow("agentFilter") << "archivist" << QStringList{oldInsertion};
    QTest::newRow("approverFilter") << "alice" << QStringList{drop, deletion};
    QTest::newRow("classFilter") << "Write" << QStringList{insertion, oldInsertion};
    QTest::newRow("verdictFilter") << "Violated" << QStringList();
    QTest::newRow("outcomeFilter") << "Rejected" << QStringList{drop};
}

void HistoryTest::filters()
{
    QFETCH(const QString, choice);
    QFETCH(const QStringList, expected);
    choose(QTest::currentDataTag(), choice);
    EVENTUALLY_EQUAL(entries(), expected);
    EVENTUALLY(m_console->text("historyStatus").startsWith(QString("%1 entr").arg(expected.size())));
}

void HistoryTest::saysThatNothingMatches()
{
    m_console->type("search", "PLATYPUS teams");
    EVENTUALLY_EQUAL(entries(), QStringList(insertion));
    m_console->type("search", "platypus \"NEAR( wombat*");
    EVENTUALLY_EQUAL(m_console->text("noticeTitle"), "Nothing matches");
    photograph("history-no-match");
    m_console->click("clearFilters");
    EVENTUALLY(entries().contains(drop));
    QCOMPARE(m_console->text("search"), "");
}

void HistoryTest::narrowsTheTimeOnTheTimeline()
{
    auto& timeline = dynamic_cast<ui::Timeline&>(m_console->widget("timeline"));
    const auto& time = dynamic_cast<QComboBox&>(m_console->widget("timeFilter"));
    EVENTUALLY(!timeline.bars().empty());
    const QStringList all = entries();
    const std::int64_t inFirstBar = timeline.bars().front().count;
    QTest::mouseClick(&timeline, Qt::LeftButton, {}, timeline.areaOf(0).center());
    VERIFY_CONTAINS(time.currentText(), " to ");
    EVENTUALLY_EQUAL(entries(), all.last(inFirstBar));
    photograph("history-narrowed");

    QTest::keyClick(&timeline, Qt::Key_Backspace);
    QCOMPARE(time.currentText(), "Any time");
    EVENTUALLY_EQUAL(m_console->text("historyStatus"), QString("%1 entries").arg(all.size()));
    const std::int64_t inLastBar = timeline.bars().back().count;
    QTest::keyClick(&timeline, Qt::Key_End);
    QTest::keyClick(&timeline, Qt::Key_Return);
    VERIFY_CONTAINS(time.currentText(), " to ");
    EVENTUALLY_EQUAL(entries(), all.first(inLastBar));
}

void HistoryTest::takesATypedPeriod()
{
    choose("timeFilter", "Between…");
    auto& until = dynamic_cast<QDateTimeEdit&>(m_console->widget("until"));
    until.setDateTime(QDateTime::currentDateTime().addDays(-2));
    m_console->click("applyPeriod");
    VERIFY_CONTAINS(m_console->text("periodProblem"), "must come after");
    test::photograph(m_console->widget("periodDialog"), "history-period");
    until.setDateTime(QDateTime::currentDateTime().addSecs(-7200));
    m_console->click("applyPeriod");
    EVENTUALLY_EQUAL(m_console->text("noticeTitle"), "Nothing matches");
    choose("timeFilter", "Last hour");
    EVENTUALLY(entries().contains(drop));
}

void HistoryTest::showsHostileTextAsText()
{
    const int width = m_console->window().width();
    choose("targetFilter", "reports");
    EVENTUALLY_EQUAL(m_console->text("entryTitle"), "Statement refused");
    const QString visible = "<img src=x><b>quokka</b> ⟦U+202E⟧evil";
    QCOMPARE(entries().size(), 1);
    VERIFY_CONTAINS(entries().front(), visible);
    EVENTUALLY(m_console->text("entryDetail").contains(visible));
    VERIFY_CONTAINS(m_console->text("entryOrigin"), "<i>mallory</i>");
    choose("agentFilter", "<i>mallory</i>");
    QCOMPARE(m_console->window().width(), width);
    photograph("history-hostile");
}

void HistoryTest::checksTheSignatureOfAnAct()
{
    control::Client gate = m_site->gate.connect();
    const model::Receipt act = signing::makeAct(gate.hello().key.fingerprint(), model::Freeze{test::Gate::agent},
                                                "It is looping", os::now(), signing::signerFor(m_site->gate.key()));
    QVERIFY(std::holds_alternative<control::Performed>(gate.perform(act)));
    choose("kindFilter", "Act");
    EVENTUALLY_EQUAL(m_console->text("entryTitle"), "Freeze");
    EVENTUALLY(m_console->text("entryDetail").contains("It is looping"));
    VERIFY_CONTAINS(m_console->text("signatures"), "valid, by alice's key");
    photograph("history-act");
}

void HistoryTest::exportTo(int format, const std::filesystem::path& file)
{
    m_console->window().findChild<QMenu*>("exportMenu")->actions().at(format)->trigger();
    auto& dialog = dynamic_cast<QDialog&>(m_console->widget("exportDialog"));
    dialog.findChild<QLineEdit*>("fileNameEdit")->setText(file.c_str());
    dialog.accept();
    EVENTUALLY_EQUAL(m_console->text("endExport"), "Dismiss");
}

void HistoryTest::exportsBothFormats()
{
    const std::filesystem::path lines = m_site->gate.folder() / "all.jsonl";
    choose("outcomeFilter", "Rejected");
    EVENTUALLY_EQUAL(entries(), QStringList(drop));
    QMenu& menu = *m_console->window().findChild<QMenu*>("exportMenu");
    VERIFY_CONTAINS(menu.actions().back()->text(), "whatever the search and the filters");
    test::photograph(menu, "history-export-menu");
    exportTo(0, lines);
    VERIFY_CONTAINS(m_console->text("exportStatus"), "Exported the whole ledger, unfiltered");
    QVERIFY(os::readFile(lines).starts_with('{'));
    QVERIFY(os::readFile(lines).find("Platypus") != std::string::npos);
    photograph("history-exported");

    exportTo(1, m_site->gate.folder() / "all");
    const std::string table = os::readFile(m_site->gate.folder() / "all.csv");
    QVERIFY(!table.starts_with('{'));
    QVERIFY(table.find(drop) != std::string::npos);
    m_console->click("endExport");
    QVERIFY(!m_console->shows("exportStatus"));
}

void HistoryTest::saysWhyAnExportFailed()
{
    exportTo(1, m_site->gate.folder() / "missing" / "all.csv");
    VERIFY_CONTAINS(m_console->text("exportStatus"), "The export failed");
    VERIFY_CONTAINS(m_console->text("exportStatus"), "missing/all.csv");
    QVERIFY(m_console->widget("export").isEnabled());
    photograph("history-export-failed");
}

void HistoryTest::cleanupTestCase()
{
    m_console.reset();
    m_site.reset();
}

COUNTERSIGN_TEST(HistoryTest)
#include "HistoryTest.moc"
