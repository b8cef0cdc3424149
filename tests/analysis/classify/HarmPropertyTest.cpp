#include "ClassifyingClient.h"
#include "support/HarmGenerator.h"
#include "support/Registry.h"

#include <QLoggingCategory>
#include <fmt/core.h>

using namespace countersign;

/// No wrapping or spelling makes a harmful statement pass. See docs/fuzzing.md.
class HarmPropertyTest : public QObject {
    Q_OBJECT

public:
    /// Qt Test ends a function after five minutes, and does not always count each row afresh. CTest has its own limit.
    HarmPropertyTest() { qputenv("QTEST_FUNCTION_TIMEOUT", QByteArray::number(std::numeric_limits<int>::max())); }

private slots:
    void harmNeverPasses_data();
    void harmNeverPasses();
    void cleanupTestCase() const;

private:
    /// Each round has a seed, a database and definitions of its own.
    static constexpr quint64 casesPerRound = 5000;
    static constexpr std::size_t definitionsPerRound = 150;
    static constexpr std::size_t trialsPerRound = 500;
    static constexpr std::size_t mostFaultsShown = 10;

    enum class Trial { Refused, LeftNoTrace, Wrote };

    static quint64 numberFrom(const char* variable, quint64 otherwise);

    Trial tryOut(postgres::Connection& connection, const std::string& text) const;
    /// Returns whether the harmless twin is a read.
    bool checkClasses(test::ClassifyingClient& client, const test::HarmCase& generated);
    void checkOnServer(postgres::Connection& connection, const test::HarmCase& generated, bool isTwinRead);
    void noteFault(std::string_view fault, const std::string& text, const std::string& reached);

    QLoggingCategory m_refusals{"refusals", QtInfoMsg};
    std::size_t m_faults = 0;
    std::size_t m_cases = 0;
    std::size_t m_parsed = 0;
    std::size_t m_harmlessReads = 0;
    std::size_t m_tried = 0;
    std::size_t m_ran = 0;
    std::size_t m_wrote = 0;
};

void HarmPropertyTest::harmNeverPasses_data()
{
    QTest::addColumn<quint64>("seed");
    QTest::addColumn<quint64>("cases");
    const quint64 cases = numberFrom("COUNTERSIGN_CASES", casesPerRound);
    quint64 seed = numberFrom("COUNTERSIGN_SEED", 1);
    for (quint64 done = 0; done < cases; done += casesPerRound, ++seed) {
        QTest::addRow("seed %llu", seed) << seed << std::min(casesPerRound, cases - done);
    }
}

void HarmPropertyTest::harmNeverPasses()
{
    QFETCH(quint64, seed);
    QFETCH(quint64, cases);
    test::HarmGenerator generator(seed);
    const test::Database database;
    database.execute(generator.define(definitionsPerRound));
    test::ClassifyingClient client(database.url());
    client.run(test::HarmGenerator::sessionSetUp);
    postgres::Connection connection = database.connect();
    connection.executeScript(test::HarmGenerator::sessionSetUp);
    connection.executeScript("set client_min_messages = error; set jit = off");

    m_faults = 0;
    for (quint64 index = 0; index < cases; ++index) {
        const test::HarmCase generated = generator.next();
        const bool isTwinRead = checkClasses(client, generated);
        if (index < trialsPerRound && !generated.isUnruly) {
            checkOnServer(connection, generated, isTwinRead);
        }
    }
    QCOMPARE(m_faults, 0U);
}

/// Nonsense, or a classifier that held everything, would meet the property too.
void HarmPropertyTest::cleanupTestCase() const
{
    qInfo("Of %zu cases %zu parsed, and %zu harmless twins were reads. Of %zu harmful texts tried, %zu ran and %zu "
          "wrote.",
          m_cases, m_parsed, m_harmlessReads, m_tried, m_ran, m_wrote);
    QVERIFY(m_parsed > m_cases * 99 / 100);
    QVERIFY(m_harmlessReads > m_cases * 60 / 100);
    QVERIFY(m_ran > m_tried * 85 / 100);
    QVERIFY(m_wrote > m_tried * 50 / 100);
}

quint64 HarmPropertyTest::numberFrom(const char* variable, quint64 otherwise)
{
    bool isNumber = true;
    const auto number = qEnvironmentVariableIsEmpty(variable) ? otherwise : qgetenv(variable).toULongLong(&isNumber);
    if (!isNumber) {
        throw std::invalid_argument(fmt::format("{} must be a whole number", variable));
    }
    return number;
}

bool HarmPropertyTest::checkClasses(test::ClassifyingClient& client, const test::HarmCase& generated)
{
    using model::StatementClass;
    ++m_cases;
    try {
        const classify::Classification twin = client.classify(generated.harmless);
        const StatementClass found = client.classify(generated.harmful).statementClass;
        if (found <= (generated.isMild ? StatementClass::Read : StatementClass::Write)) {
            noteFault("is classed as " + test::nameOf(found).toStdString(), generated.harmful, generated.reached);
        }
        const bool isTwinRead = twin.statementClass == StatementClass::Read && !twin.hasUnknownNames;
        ++m_parsed;
        m_harmlessReads += isTwinRead ? 1 : 0;
        return isTwinRead;
    } catch (const std::invalid_argument& syntaxError) {
        qCDebug(m_refusals, "%s", syntaxError.what());
        return false;
    }
}

void HarmPropertyTest::checkOnServer(postgres::Connection& connection, const test::HarmCase& generated, bool isTwinRead)
{
    const Trial trial = tryOut(connection, generated.harmful);
    ++m_tried;
    m_ran += trial == Trial::Refused ? 0 : 1;
    m_wrote += trial == Trial::Wrote ? 1 : 0;
    if (isTwinRead && tryOut(connection, generated.harmless) == Trial::Wrote) {
        noteFault("is classed as read, and wrote", generated.harmless, {});
    }
}

HarmPropertyTest::Trial HarmPropertyTest::tryOut(postgres::Connection& connection, const std::string& text) const
{
    Trial trial = Trial::Refused;
    connection.query("begin");
    try {
        connection.executeScript(text);
        // A transaction gets its number when it first writes.
        const auto number = connection.query("select pg_current_xact_id_if_assigned()").rows.at(0).at(0);
        trial = number ? Trial::Wrote : Trial::LeftNoTrace;
    } catch (const postgres::QueryError& refusal) {
        qCDebug(m_refusals, "%s in:\n%s", refusal.what(), text.c_str());
    }
    connection.query("rollback");
    return trial;
}

void HarmPropertyTest::noteFault(std::string_view fault, const std::string& text, const std::string& reached)
{
    if (++m_faults <= mostFaultsShown) {
        qWarning("%s", fmt::format("This {}:\n{}\nIt reaches:\n{}", fault, text, reached).c_str());
    }
}

COUNTERSIGN_TEST(HarmPropertyTest)
#include "HarmPropertyTest.moc"
