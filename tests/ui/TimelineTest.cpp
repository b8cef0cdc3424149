#include "ui/history/Timeline.h"
#include "Browsing.h"
#include "Deployment.h"
#include "ledger/Ledger.h"
#include "signing/GateKey.h"

#include <QComboBox>

using namespace countersign;

/// Narrowing the history on its timeline, on a real gate that has passed one write on each of five days.
class TimelineTest : public QObject {
    Q_OBJECT

    static constexpr int days = 5;

    static QString write(int day) { return QString("insert into days values (%1)").arg(day); }

    /// As the list has them, newest first.
    static QStringList writes(int first, int last)
    {
        QStringList titles;
        for (int day = first; day <= last; ++day) {
            titles.prepend(write(day));
        }
        return titles;
    }

    ui::Timeline& timeline() { return dynamic_cast<ui::Timeline&>(m_console->widget("timeline")); }
    QStringList entries() { return test::listedEntries(*m_console); }

    /// The middle of each bar that has a write, once the timeline shows that many.
    QList<QPoint> busyBars(qsizetype count)
    {
        test::waitUntil("the count",
                        [&] { return m_console->text("historyStatus").startsWith(QString("%1 entr").arg(count)); });
        QList<QPoint> points;
        int index = 0;
        for (const ui::Timeline::Bar& bar : timeline().bars()) {
            if (bar.count > 0) {
                points << timeline().areaOf(index).center();
            }
            ++index;
        }
        return points;
    }

    void drag(QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton)
    {
        QTest::mousePress(&timeline(), button, {}, from);
        QTest::mouseMove(&timeline(), to);
        QTest::mouseRelease(&timeline(), button, {}, to);
    }

    std::optional<test::Deployment> m_site;
    std::optional<test::Console> m_console;
    QList<QPoint> m_days;

private slots:
    void initTestCase()
    {
        test::Gate& gate = m_site.emplace().gate;
        gate.stop();
        // Entries stand in the order of time, so this past needs a ledger of its own.
        const std::filesystem::path state = gate.ledger().parent_path();
        for (const char* suffix : {"", "-wal", "-shm"}) {
            std::filesystem::remove(gate.ledger().string() + suffix);
        }
        for (int day = 0; day < days; ++day) {
            ledger::Ledger past(
                gate.ledger(), [time = os::now() - std::chrono::days(days - day)] { return time; },
                signing::GateKey::loadOrCreate(state / "gate.key").signingKey());
            past.append(test::passedWrite(write(day).toStdString()));
        }
        gate.start();
    }

    void cleanupTestCase()
    {
        m_console.reset();
        m_site.reset();
    }

    void init()
    {
        m_console.emplace(m_site->gate.socket(), m_site->gate.key());
        m_console->open(test::Console::History);
        test::chooseFilter(*m_console, "kindFilter", "Write");
        EVENTUALLY_EQUAL(entries(), writes(0, days - 1));
        m_days = busyBars(days);
        QCOMPARE(m_days.size(), days);
    }

    void aDragKeepsBothItsEnds_data()
    {
        QTest::addColumn<int>("from");
        QTest::addColumn<int>("to");
        QTest::newRow("rightwards") << 1 << 3;
        QTest::newRow("leftwards") << 3 << 1;
        QTest::newRow("within one bar") << 2 << 2;
    }

    void aDragKeepsBothItsEnds()
    {
        QFETCH(const int, from);
        QFETCH(const int, to);
        drag(m_days[from], m_days[to]);
        EVENTUALLY_EQUAL(entries(), writes(std::min(from, to), std::max(from, to)));
    }

    void aDragBeyondTheEdgeStopsThere()
    {
        drag(m_days[1], {-200, 300});
        EVENTUALLY_EQUAL(entries(), writes(0, 1));
        QTest::keyClick(&timeline(), Qt::Key_Backspace);
        drag(busyBars(days).at(3), {timeline().width() + 200, -50});
        EVENTUALLY_EQUAL(entries(), writes(3, days - 1));
    }

    void nothingNarrowsUntilTheLeftButtonIsReleased()
    {
        const auto& time = dynamic_cast<QComboBox&>(m_console->widget("timeFilter"));
        drag(m_days[0], m_days[2], Qt::RightButton);
        QTest::mousePress(&timeline(), Qt::LeftButton, {}, m_days[1]);
        QTest::mouseMove(&timeline(), m_days[2]);
        QVERIFY(timeline().accessibleDescription().endsWith(": 2 entries"));
        QCOMPARE(time.currentText(), "Any time");
        QTest::mouseRelease(&timeline(), Qt::LeftButton, {}, m_days[2]);
        VERIFY_CONTAINS(time.currentText(), " to ");
    }

    void backspaceUndoesOneDragAtATime()
    {
        drag(m_days[0], m_days[3]);
        const QList<QPoint> fourDays = busyBars(4);
        drag(fourDays.at(1), fourDays.at(2));
        EVENTUALLY_EQUAL(entries(), writes(1, 2));
        test::photograph(m_console->window(), "history-dragged");
        QTest::keyClick(&timeline(), Qt::Key_Backspace);
        EVENTUALLY_EQUAL(entries(), writes(0, 3));
        QTest::keyClick(&timeline(), Qt::Key_Backspace);
        EVENTUALLY_EQUAL(entries(), writes(0, days - 1));
    }
};

COUNTERSIGN_TEST(TimelineTest)
#include "TimelineTest.moc"
