#include "gate/review/Statements.h"
#include "gate/review/Witness.h"
#include "gate/support/Gated.h"
#include "ledger/Reader.h"
#include "model/ApprovalRules.h"
#include "model/Names.h"

#include <QRegularExpression>

#include <numeric>

namespace countersign::test {

/// Reviews through a real gate with its twin, beside what the statements then really do.
class ReviewedRunTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { m_copy.execute(reviewedSchema); }
    void foreseesWhatHappens_data();
    void foreseesWhatHappens();
    void losesNoRowAddedAfterTheReview_data();
    void losesNoRowAddedAfterTheReview();

private:
    Gated m_gated{{.hasTwin = true}, reviewedSchema};
    /// Goes through the same changes as the target, without a gate.
    Database m_copy;
    /// How much of the target's log has been accounted for.
    std::size_t m_logRead = m_gated.database.log().size();
};

namespace {

std::string keyOf(const model::RowChange& change)
{
    return change.relation + " " + std::string(model::nameOf(change.action));
}

std::string inWords(const RowTally& rows)
{
    std::string words;
    for (const auto& [key, count] : rows) {
        words += count == 0 ? "" : key + " " + std::to_string(count) + "; ";
    }
    return words;
}

RowTally countedAmong(const std::vector<model::RowChange>& rows)
{
    RowTally counted;
    for (const auto& change : rows) {
        if (change.basis == model::Basis::Counted) {
            counted[keyOf(change)] += change.count.value();
        }
    }
    return counted;
}

/// The first statement in a server's log that is not a read, or nothing.
QString firstWriteIn(const std::string& log)
{
    const auto options = QRegularExpression::CaseInsensitiveOption | QRegularExpression::DotMatchesEverythingOption;
    const QRegularExpression entry(R"(LOG:  (?:statement|execute [^:]*): (.*?)\n(?!\t))", options);
    const QRegularExpression inert(R"(--[^\n]*|'[^']*'|"[^"]*")");
    // pg_dump takes the lock that a SELECT takes, and prepares some of its queries.
    const QRegularExpression read(R"(^\s*(select|with|explain(?! analy)|show|set|begin|commit|rollback|savepoint|)"
                                  R"(release|prepare|execute|lock table .* in access share mode)\b)",
                                  options);
    const QRegularExpression write(R"(\b(insert|update|delete|merge|truncate|create|alter|drop|call|into)\b)", options);
    for (auto entries = entry.globalMatch(QString::fromStdString(log)); entries.hasNext();) {
        auto statement = entries.next().captured(1);
        const auto code = QString(statement).remove(inert);
        if (!read.match(code).hasMatch() || write.match(code).hasMatch()) {
            return statement;
        }
    }
    return {};
}

void compareRows(const model::Impact& impact, const RowTally& real, bool mustCountAll)
{
    const auto counted = countedAmong(impact.rows);
    RowTally realAmongCounted;
    for (const auto& [key, count] : counted) {
        realAmongCounted[key] = real.contains(key) ? real.at(key) : 0;
    }
    COMPARE_TEXT(inWords(counted), inWords(realAmongCounted));
    if (mustCountAll) {
        COMPARE_TEXT(inWords(counted), inWords(real));
        QVERIFY2(impact.rowsAreComplete, impact.notes.empty() ? "" : impact.notes.front().c_str());
    }
    for (const auto& [key, count] : real) {
        QVERIFY2(!impact.rowsAreComplete || std::ranges::count(impact.rows, key, keyOf) > 0, key.c_str());
    }
}

void compareLocksAndRewrites(const model::Impact& impact, const Happening& real)
{
    std::set<std::string> foreseen;
    for (const auto& lock : impact.locks) {
        const auto held = real.locks.find(lock.relation);
        COMPARE_TEXT(lock.relation + " " + lock.mode,
                     lock.relation + " " + (held == real.locks.end() ? "" : held->second));
        foreseen.insert(lock.relation);
    }
    // Only a writer's lock may go unlisted: on a partition, or where the review says that it could not tell.
    const bool admitsGaps = !impact.isRehearsed || std::ranges::any_of(impact.notes, [](const std::string& note) {
        return note.find("empty on the twin") != std::string::npos;
    });
    for (const auto& [relation, mode] : real.locks) {
        const bool isExcused = mode == "RowExclusiveLock" && (admitsGaps || real.partitions.contains(relation));
        QVERIFY2(foreseen.contains(relation) || !real.tables.contains(relation) || isExcused, relation.c_str());
    }
    const auto inOneLine = [](const std::set<std::string>& names) {
        return std::accumulate(names.begin(), names.end(), std::string(),
                               [](const std::string& line, const std::string& name) { return line + name + " "; });
    };
    COMPARE_TEXT(inOneLine({impact.rewrites.begin(), impact.rewrites.end()}), inOneLine(real.rewrites));
}

} // namespace

void ReviewedRunTest::foreseesWhatHappens_data()
{
    QTest::addColumn<std::size_t>("index");
    const auto statements = reviewedStatements();
    for (std::size_t index = 0; index < statements.size(); ++index) {
        QTest::newRow(statements[index].name) << index;
    }
}

void ReviewedRunTest::foreseesWhatHappens()
{
    QFETCH(std::size_t, index);
    const auto statement = reviewedStatements().at(index);
    const auto& [name, foresight, sql, values, runsAlone] = statement;
    const auto real = witness(m_copy, statement);

    // Whatever writes takes a transaction id, and nothing else is at work on this server.
    constexpr auto nextTransaction = "select pg_snapshot_xmax(pg_current_snapshot())";
    const auto transactionBefore = m_copy.value(nextTransaction);
    if (values.empty()) {
        m_gated.client.send({wire::Query{sql}});
    } else {
        m_gated.client.send(extended(sql, {values.begin(), values.end()}));
    }
    const auto held = m_gated.gate.nextPending();
    const auto reviewLog = m_gated.database.log().substr(m_logRead);
    const auto transactionAfter = m_copy.value(nextTransaction);

    m_gated.gate.approve(held, model::proposedRowCap(held.request));
    m_gated.client.receive();
    m_gated.gate.awaitState(held.id, model::RequestState::Succeeded);
    const auto reviewAndRunLog = m_gated.database.log().substr(m_logRead);
    m_logRead += reviewAndRunLog.size();

    QVERIFY(!firstWriteIn(reviewAndRunLog).isEmpty());
    QCOMPARE(firstWriteIn(reviewLog), "");
    COMPARE_TEXT(transactionAfter, transactionBefore);

    QCOMPARE(held.request.runsAlone, runsAlone);
    const auto& impact = held.request.evidence.impact;
    QVERIFY2(!impact.failure, impact.failure ? impact.failure->message.c_str() : "");
    QVERIFY2(impact.isRehearsed == (foresight != Foresight::SomeRowsAndSomeLocks),
             impact.notes.empty() ? "" : impact.notes.back().c_str());
    compareRows(impact, real.rows, foresight == Foresight::AllRows);
    compareLocksAndRewrites(impact, real);

    const auto record = ledger::Reader(m_gated.gate.ledger()).record(held.id).value();
    COMPARE_TEXT(record.document.value(), held.document);
    COMPARE_TEXT(inWords(countedAmong(record.outcome.value().rows)), inWords(real.rows));
}

void ReviewedRunTest::losesNoRowAddedAfterTheReview_data()
{
    QTest::addColumn<QString>("sql");
    QTest::newRow("delete") << "delete from comments where document_id = 7";
    QTest::newRow("update") << "update comments set body = '' where document_id = 7";
    QTest::newRow("cascade") << "delete from teams where id = 8";
    QTest::newRow("truncate") << "truncate documents cascade";
    QTest::newRow("drop") << "drop table comments";
    QTest::newRow("dropped column") << "alter table comments drop body";
}

void ReviewedRunTest::losesNoRowAddedAfterTheReview()
{
    QFETCH(QString, sql);
    constexpr auto contents = "select concat_ws(' ', (select count(*) from teams), (select count(*) from documents), "
                              "count(*), md5(string_agg(c::text, '' order by id))) from comments c";
    Gated gated({.hasTwin = true});
    gated.client.send({wire::Query{sql.toStdString()}});
    const auto held = gated.gate.nextPending();
    const auto cap = model::proposedRowCap(held.request);
    QVERIFY(cap);

    gated.database.execute("insert into comments (document_id, body) select 7, 'Late' from generate_series(1, 200)");
    const auto before = gated.database.value(contents);
    gated.gate.approve(held, cap);
    COMPARE_TEXT(gated.client.receive(), "N(00000) E(40001) Z(I)");
    gated.gate.awaitState(held.id, model::RequestState::Failed);
    COMPARE_TEXT(gated.database.value(contents), before);
}

COUNTERSIGN_TEST(ReviewedRunTest)

} // namespace countersign::test

#include "ReviewedRunTest.moc"
