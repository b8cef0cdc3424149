#include "ledger/Export.h"

#include "Sample.h"
#include "control/ExportFile.h"
#include "ledger/Csv.h"
#include "ledger/ExportAudit.h"
#include "os/Files.h"
#include "os/TemporaryDirectory.h"
#include "support/Registry.h"

namespace countersign::test {

class ExportTest : public QObject {
    Q_OBJECT

    [[nodiscard]] std::filesystem::path file() const { return m_folder->path() / "ledger.sqlite"; }

    [[nodiscard]] QByteArrayList exportedLines(model::ExportFormat format = model::ExportFormat::JsonLines) const
    {
        return QByteArray::fromStdString(ledger::exportPage(file(), {format}).text).split('\n');
    }

    static ledger::Verification verified(std::string_view text)
    {
        constexpr std::size_t piece = 4099;
        ledger::ExportAudit audit({.gate = sample::gate()});
        for (std::size_t start = 0; start < text.size(); start += piece) {
            audit.feed(text.substr(start, piece));
        }
        return audit.finish();
    }

    static QString faultIn(const QByteArrayList& lines)
    {
        return QString::fromStdString(verified(lines.join('\n').toStdString()).fault.value_or(ledger::Fault()).message);
    }

    std::optional<os::TemporaryDirectory> m_folder;

private slots:
    void init()
    {
        m_folder.emplace();
        sample::write(file());
    }

    void verifiesThoughTheLedgerGrowsBetweenPages()
    {
        const ledger::WritePassed large{{"assistant"}, "app", {{.sql = std::string(400'000, ' ')}}};
        sample::write(file(), std::vector<ledger::Event>(4, large));
        int pages = 0;
        const auto source = [&](const model::ExportQuery& query) {
            ++pages;
            sample::write(file(), {ledger::GateStopped{}});
            return ledger::exportPage(file(), query);
        };
        const auto out = m_folder->path() / "export.jsonl";
        QCOMPARE(control::writeExport(source, model::ExportFormat::JsonLines, out), 27);
        QCOMPARE(pages, 2);
        QCOMPARE(std::filesystem::status(out).permissions(), os::privateFile);
        const auto verification = verified(os::readFile(out));
        QCOMPARE(verification.fault.value_or(ledger::Fault()).message.c_str(), "");
        QCOMPARE(verification.head, ledger::verify(file()).head);
        QCOMPARE(verification.receipts, 2);
    }

    void aFailedExportLeavesTheFormerFile()
    {
        const os::TemporaryDirectory folder;
        const auto out = folder.path() / "export.csv";
        os::writeFile(out, "former");
        const auto stuck = [](const model::ExportQuery&) { return model::ExportPage{"text", 1, 9, true}; };
        QVERIFY_THROWS_EXCEPTION(model::FormatError, control::writeExport(stuck, model::ExportFormat::Csv, out));
        QCOMPARE(os::readFile(out), "former");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
    }

    void isCutOffNowhereUnnoticed()
    {
        const QByteArrayList lines = exportedLines();
        QCOMPARE(faultIn(lines), "");
        for (qsizetype kept = 1; kept < lines.size(); ++kept) {
            QVERIFY(faultIn(lines.first(kept)).contains("cut off"));
        }
    }

    void reportsEachChange()
    {
        const QByteArrayList lines = exportedLines();
        const auto faultAfter = [&](const std::function<void(QByteArrayList&)>& change) {
            QByteArrayList changed = lines;
            change(changed);
            return faultIn(changed);
        };
        QCOMPARE(faultAfter([](auto& all) { all[9].replace("DROP TABLE", "SELECT"); }),
                 "entry 9 was altered or moved: it does not match its hash");
        QCOMPARE(faultAfter([](auto& all) { all.removeAt(3); }), "entry 3 was removed");
        QCOMPARE(faultAfter([](auto& all) { all.swapItemsAt(10, 11); }), "entry 10 was removed");
        QCOMPARE(faultAfter([](auto& all) { all.removeAt(21); }), "entry 21 was removed");
        QCOMPARE(faultAfter([](auto& all) { all[3].insert(1, "\"note\":\"fine\","); }),
                 "line 4 cannot be read: it is not as it was exported");
        QCOMPARE(faultAfter([](auto& all) { all.last() = all[3]; }), "line 24 follows the end of the export");
    }

    void refusesWhatIsNoExport()
    {
        QVERIFY_THROWS_EXCEPTION(ledger::LedgerError, verified(""));
        QVERIFY_THROWS_EXCEPTION(ledger::LedgerError, faultIn(exportedLines(model::ExportFormat::Csv)));
        QVERIFY_THROWS_EXCEPTION(ledger::LedgerError, verified("{\"type\":\"countersign_export\",\"version\":2}"));
    }

    void csvHasALineForEachEntry()
    {
        const QByteArrayList lines = exportedLines(model::ExportFormat::Csv);
        QCOMPARE(lines.size(), std::ssize(sample::events()) + 2);
        QVERIFY(lines[0].startsWith("\xEF\xBB\xBFsequence,time,kind,"));
        QVERIFY2(lines[7].startsWith("7,\"2026-03-01T10:00:00Z\",\"decision_accepted\",\"k3v9x2m7q4td8rwa\",\"\",\"\","
                                     "\"alice\",\"approved\","),
                 lines[7].constData());
        QVERIFY2(lines[10].contains("\"app\",\"assistant\",\"\",\"\",\"'=1+1⟦0xFF⟧"), lines[10].constData());
    }

    void csvHoldsNoFormula()
    {
        const std::map<std::string, std::string> cells{{"=A1", "\"'=A1\""},          {"+1", "\"'+1\""},
                                                       {"-- note", "\"'-- note\""},  {"@SUM(1)", "\"'@SUM(1)\""},
                                                       {"＝A1", "\"'＝A1\""},        {"\t\r\n =A1", "\"'=A1\""},
                                                       {"a;=A1", "\"a;'=A1\""},      {"a; \"=A1", "\"a; \"\"'=A1\""},
                                                       {"a\",=A1", "\"a\"\",=A1\""}, {"a = 1", "\"a = 1\""}};
        for (const auto& [text, cell] : cells) {
            QCOMPARE(ledger::csvCell(text).c_str(), cell.c_str());
        }
        QVERIFY(QString::fromStdString(ledger::csvCell(std::string(1'000'000, 'x'))).size() < 32'767);
    }
};

COUNTERSIGN_TEST(ExportTest)

} // namespace countersign::test

#include "ExportTest.moc"
