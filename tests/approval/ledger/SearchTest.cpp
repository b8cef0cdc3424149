#include "ledger/Database.h"
#include "ledger/Ledger.h"
#include "ledger/Reader.h"
#include "ledger/SearchIndex.h"
#include "model/Timestamp.h"
#include "os/TemporaryDirectory.h"
#include "signing/Decide.h"
#include "signing/VerifiedAct.h"
#include "support/Registry.h"

#include <numeric>

using namespace countersign;
using namespace std::chrono_literals;

Q_DECLARE_METATYPE(countersign::model::HistoryFilter)

class SearchTest : public QObject {
    Q_OBJECT

private slots:
    void init();
    void finds_data();
    void finds();
    void pages();
    void followsARequest();
    void countsByPeriod();
    void pagesAndCountsTheStartOfManyWords();
    void keepsNoMatchesPastAChange();
    void offersNoNameThatAStrangerMadeUp();
    void showsAWholeEntry();
    void groupsAFigureAndIndexesItWhole();
    void rebuildsItsIndex();
    void noticesADamagedIndex_data();
    void noticesADamagedIndex();

private:
    using Class = model::StatementClass;
    using Kind = model::EntryKind;
    using State = model::RequestState;

    [[nodiscard]] std::filesystem::path file() const { return m_folder->path() / "ledger.sqlite"; }
    [[nodiscard]] ledger::Database database() const { return {file(), ledger::Database::Access::Write}; }
    [[nodiscard]] os::Time hour(int number) const { return m_start + std::chrono::hours(number); }
    /// Each entry comes an hour after the last, so entry N is at `hour(N)`.
    void write(const std::vector<ledger::Event>& events);
    /// The lines' sequence numbers.
    [[nodiscard]] static QString listed(const model::HistoryLines& page);
    [[nodiscard]] QString found(const model::HistoryFilter& filter, std::size_t limit = 100,
                                std::optional<std::int64_t> before = {}) const;

    std::optional<os::TemporaryDirectory> m_folder;
    const os::Time m_start = model::parseTime("2026-03-01T00:00:00Z").value();
    int m_written = 0;
};

void SearchTest::write(const std::vector<ledger::Event>& events)
{
    ledger::Ledger ledger(file(), [this] { return hour(++m_written); });
    for (const auto& event : events) {
        ledger.append(event);
    }
}

QString SearchTest::found(const model::HistoryFilter& filter, std::size_t limit,
                          std::optional<std::int64_t> before) const
{
    return listed(ledger::Reader(file()).search(filter, limit, before));
}

QString SearchTest::listed(const model::HistoryLines& page)
{
    QStringList numbers;
    for (const auto& line : page.lines) {
        numbers << QString::number(line.sequence);
    }
    return numbers.join(' ') + (page.hasMore ? " and more" : "");
}

void SearchTest::init()
{
    m_folder.emplace();
    m_written = 0;
    const auto key = signing::SigningKey::generate();
    const auto publicKey = key.publicKey().toOpenSsh();
    const auto document = model::encode(model::Request{
        .id = "first", .statements = {{.sql = "delete from teams where name = $1", .parameters = {"Zürich"}}}});
    const auto receipt = signing::makeReceipt(document, {.kind = model::DecisionKind::Approve, .reason = "tidying"},
                                              m_start, signing::signerFor(key));
    const auto act = signing::makeAct("g", model::DismissGap{"g1"}, "harmless", m_start, signing::signerFor(key));
    const auto forged = "insert into notes values ('~approver~616c696365 NEAR')";
    write({ledger::GateStarted{"SHA256:g", "1.0"},
           ledger::RequestOpened{"first", Class::Destructive, m_start, m_start, "assistant", "app", "", "delete from"},
           ledger::RequestReviewed{"first", model::Verdict::Holds, document},
           ledger::WritePassed{{"importer"}, "app-2", {{forged, {}, {"public.notes"}, Class::Write}}},
           ledger::DecisionAccepted{"first", {"alice", publicKey, receipt}, State::Approved},
           ledger::RequestClosed{"first", {State::Failed, "deadlock detected"}},
           ledger::LoginFailed{"mallory", "192.0.2.7", "wrong password"},
           ledger::ReadsCounted{"assistant", "app", m_start, {{"select * from teams where id = ?", 41}, {"", 1}}},
           ledger::ActAccepted{"n", {"bob", publicKey, act}},
           ledger::SchemaDrifted{"app", "+create policy everyone", {.verdict = model::Verdict::Violated}}});
}

void SearchTest::finds_data()
{
    QTest::addColumn<model::HistoryFilter>("filter");
    QTest::addColumn<QString>("expected");
    const auto row = [](const char* name, const model::HistoryFilter& filter, const char* expected) {
        QTest::newRow(name) << filter << expected;
    };
    row("all", {}, "10 9 8 7 4 2 1");
    row("any case", {"TEAMS"}, "8 2");
    row("start of a word", {"tea"}, "8 2");
    row("starts of two words", {"dea DEL"}, "2");
    row("start of different words", {"pass"}, "7 4");
    row("accent", {"ZÜRI"}, "2");
    row("too short a start", {"te"}, "");
    row("words of several entries", {"deadlock zurich tidying first"}, "2");
    row("one word missing", {"teams notes"}, "");
    row("qualified name", {"public.notes"}, "4");
    row("reversed name", {"notes.public"}, "");
    row("address", {"192.0.2.7"}, "7");
    row("reason of an act", {"harmless"}, "9");
    row("operators are words", {"teams OR notes"}, "");
    row("a keyword is found", {"NEAR("}, "4");
    row("punctuation", {"-\"teams* ^ ( —"}, "8 2");
    row("no column filter", {"words:teams"}, "");
    row("bytes", {std::string("teams\0 \"", 8)}, "8 2");
    row("no tags in the text", {"~line~"}, "");
    row("target", {.target = "app"}, "10 8 2");
    row("hostile target", {.target = "\" OR \"teams"}, "");
    row("agent", {.agent = "assistant"}, "8 2");
    row("approver, whom text cannot forge", {.approver = "alice"}, "2");
    row("class", {.statementClass = Class::Write}, "4");
    row("verdict", {.verdict = model::Verdict::Violated}, "10");
    row("outcome", {.state = State::Failed}, "2");
    row("earlier state", {.state = State::Pending}, "");
    row("kinds", {.kinds = {Kind::FailedLogin, Kind::Act}}, "9 7");
    row("time", {.since = hour(4), .until = hour(9)}, "8 7 4");
    row("future", {.since = hour(11)}, "");
    row("together", {.text = "teams", .kinds = {Kind::Read, Kind::Write}, .target = "app"}, "8");
}

void SearchTest::finds()
{
    QFETCH(model::HistoryFilter, filter);
    QTEST(found(filter), "expected");
    const auto counts = ledger::Reader(file()).timeline(filter, 4).counts;
    QCOMPARE(std::reduce(counts.begin(), counts.end()), found(filter).split(' ', Qt::SkipEmptyParts).size());
}

void SearchTest::pages()
{
    QCOMPARE(found({}, 4), "10 9 8 7 and more");
    QCOMPARE(found({}, 3, 7), "4 2 1");
}

void SearchTest::followsARequest()
{
    write({ledger::RequestOpened{.request = "second", .excerpt = "vacuum"}});
    QCOMPARE(found({.state = State::Reviewing}), "11");
    write({ledger::RequestReviewed{"second", model::Verdict::Unknown, "not a document"}});
    QCOMPARE(found({.state = State::Reviewing}), "");
    QCOMPARE(found({.text = "vacuum document", .state = State::Pending}), "11");
    QVERIFY(ledger::isSearchIndexSound(database()));
    write({ledger::RequestClosed{"second", {State::Expired}}});
    QCOMPARE(found({.state = State::Pending}), "");
    QCOMPARE(found({.verdict = model::Verdict::Unknown, .state = State::Expired}), "11");
    QVERIFY(ledger::isSearchIndexSound(database()));
}

void SearchTest::countsByPeriod()
{
    const ledger::Reader reader(file());
    QVERIFY((reader.timeline({}, 4) == model::Timeline{m_start, 3h, {2, 1, 2, 2}}));
    QVERIFY((reader.timeline({"teams"}, 4) == model::Timeline{m_start, 3h, {1, 0, 1, 0}}));
    QVERIFY((reader.timeline({.since = hour(8)}, 3) == model::Timeline{hour(8), 1h, {1, 1, 1}}));
}

void SearchTest::pagesAndCountsTheStartOfManyWords()
{
    std::vector<ledger::Event> logins;
    for (int number = 11; number <= 30; ++number) {
        logins.emplace_back(ledger::LoginFailed{"guest" + std::to_string(number), "192.0.2.7", "wrong password"});
    }
    write(logins);
    const ledger::Reader reader(file());
    QCOMPARE(listed(reader.search({"gue"}, 3)), "30 29 28 and more");
    QCOMPARE(listed(reader.search({"gue"}, 3, 14)), "13 12 11");
    QCOMPARE(listed(reader.search({"gue", hour(20), hour(23)}, 3)), "22 21 20");
    QCOMPARE(listed(reader.search({"gue", hour(23), hour(20)}, 3)), "");
    QVERIFY((reader.timeline({"gue"}, 4) == model::Timeline{m_start, 12h, {1, 12, 7}}));
    QVERIFY((reader.timeline({"gue", hour(13), hour(20)}, 3) == model::Timeline{hour(12), 3h, {2, 3, 2}}));
    QCOMPARE(listed(reader.search({.text = "gue", .agent = "guest17"}, 3)), "17");
}

void SearchTest::keepsNoMatchesPastAChange()
{
    const ledger::Reader reader(file());
    const model::HistoryFilter reviewing{.text = "züri", .state = State::Reviewing};
    QCOMPARE(listed(reader.search(reviewing, 3)), "");
    write({ledger::RequestOpened{.request = "second", .excerpt = "drop table zürich"}});
    QCOMPARE(listed(reader.search(reviewing, 3)), "11");
    write({ledger::RequestClosed{"second", {State::Expired}}});
    QCOMPARE(listed(reader.search(reviewing, 3)), "");
}

void SearchTest::offersNoNameThatAStrangerMadeUp()
{
    const model::FilterChoices expected{{"app", "app-2"}, {"assistant", "importer"}, {"alice", "bob"}};
    QVERIFY(ledger::Reader(file()).filterChoices() == expected);
    QCOMPARE(found({.agent = "mallory"}), "7");
}

void SearchTest::showsAWholeEntry()
{
    const ledger::Reader reader(file());
    const auto reads = reader.detail(8).value();
    QCOMPARE(reads.line.title, "42 reads");
    QCOMPARE(reads.text, "     41 × select * from teams where id = ?\n      1 × (other shapes)\n");
    QCOMPARE(reader.detail(9).value().receipt.value().approver, "bob");
    QCOMPARE(reader.detail(1).value().line.title, "Gate started");
    QCOMPARE(reader.detail(2).value().line.request.value().state, State::Failed);
    for (const std::int64_t none : {INT64_MIN, 0L, 3L, 11L}) {
        QVERIFY(!reader.detail(none));
    }
}

void SearchTest::groupsAFigureAndIndexesItWhole()
{
    write({ledger::ReadsCounted{"assistant", "app", m_start, {{"select ?", 1200}, {"", 4}}},
           ledger::LoginFailed{"mallory", "192.0.2.7", "too many attempts", ledger::Lockout{m_start, 5310}}});
    const ledger::Reader reader(file());
    QCOMPARE(QString::fromStdString(reader.detail(11).value().line.title), "1,204 reads");
    QCOMPARE(QString::fromStdString(reader.detail(12).value().line.title), "5,310 logins locked out");
    QCOMPARE(found({"1204"}), "11");
    QCOMPARE(found({"5310"}), "12");
}

void SearchTest::rebuildsItsIndex()
{
    database().execute("INSERT INTO search (search) VALUES ('delete-all'); DELETE FROM search_mark");
    write({});
    QVERIFY(ledger::isSearchIndexSound(database()));
    write({ledger::GateStopped{}});
    QCOMPARE(found({}), "11 10 9 8 7 4 2 1");
    QVERIFY(ledger::isSearchIndexSound(database()));
}

void SearchTest::noticesADamagedIndex_data()
{
    QTest::addColumn<QString>("sql");
    QTest::newRow("emptied") << "INSERT INTO search (search) VALUES ('delete-all')";
    QTest::newRow("one word hidden") << "INSERT INTO search (search, rowid, words) VALUES ('delete', 2, 'teams')";
    QTest::newRow("one word added") << "INSERT INTO search (rowid, words) VALUES (3, 'teams')";
    QTest::newRow("name hidden") << "DELETE FROM search_names WHERE name = 'bob'";
    QTest::newRow("mark moved on") << "UPDATE search_mark SET sequence = 99";
}

void SearchTest::noticesADamagedIndex()
{
    QFETCH(QString, sql);
    QVERIFY(ledger::isSearchIndexSound(database()));
    database().execute(sql.toStdString());
    QVERIFY(!ledger::isSearchIndexSound(database()));
}

COUNTERSIGN_TEST(SearchTest)
#include "SearchTest.moc"
