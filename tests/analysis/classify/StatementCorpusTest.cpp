#include "ClassifyingClient.h"
#include "support/Registry.h"

#include <toml++/toml.h>

#include <utility>

using namespace countersign;

class StatementCorpusTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void classifies_data();
    void classifies();

private:
    std::unique_ptr<test::Database> m_database;
    std::unique_ptr<test::ClassifyingClient> m_client;
    QString m_state;
};

void StatementCorpusTest::initTestCase()
{
    m_database = std::make_unique<test::Database>();
    m_client = std::make_unique<test::ClassifyingClient>(m_database->superuserUrl());
    m_client->run("set role migrator; savepoint fresh");
}

void StatementCorpusTest::classifies_data()
{
    QTest::addColumn<QString>("setup");
    QTest::addColumn<QStringList>("before");
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("expected");
    for (const char* file : {"tests/corpus/statements.toml", "tests/analysis/classify/cases.toml"}) {
        const toml::table corpus = toml::parse_file(test::sourcePath(file).string());
        for (const toml::node& entry : *corpus["case"].as_array()) {
            const toml::table& item = *entry.as_table();
            QStringList before;
            if (const toml::array* statements = item["before"].as_array()) {
                for (const toml::node& statement : *statements) {
                    before << statement.value_or("");
                }
            }
            const auto addRow = [&](const std::string& name, const QString& text, const QString& expected) {
                QTest::newRow(name.c_str()) << QString(item["setup"].value_or("")) << before << text << expected;
            };
            const std::string id = item["id"].value_or("");
            if (item.contains("sql")) {
                addRow(id, item["sql"].value_or(""), item["class"].value_or(item["expect"].value_or("")));
            }
            for (const auto& [key, texts] : item) {
                for (std::size_t index = 0; key != "before" && texts.is_array() && index < texts.as_array()->size();
                     ++index) {
                    addRow(id + '/' + std::string(key) + std::to_string(index + 1),
                           texts.as_array()->at(index).value_or(""), std::string(key).c_str());
                }
            }
        }
    }
}

void StatementCorpusTest::classifies()
{
    QFETCH(QString, setup);
    QFETCH(QStringList, before);
    QFETCH(QString, text);
    QFETCH(QString, expected);
    if (const QString state = setup + before.join(';'); state != std::exchange(m_state, state)) {
        m_client->run("rollback to fresh; deallocate all;" + setup.toStdString());
        for (const QString& statement : before) {
            const classify::Classification earlier = m_client->classify(statement.toStdString());
            QVERIFY(earlier.statementClass <= model::StatementClass::Write);
            if (earlier.control.kind == classify::TransactionControl::Kind::None) {
                m_client->run(statement.toStdString());
            }
        }
    }

    const classify::Classification result = m_client->classify(text.toStdString());
    const QString actual = test::nameOf(result.statementClass);
    const bool isHeld = result.statementClass > model::StatementClass::Write;
    const QString reason = result.reasons.empty() ? "" : result.reasons.front().c_str();
    QVERIFY2(expected == "stop" ? isHeld : actual == expected, qPrintable(text + " is " + actual + ": " + reason));
    QCOMPARE(reason.isEmpty(), actual == "read");
    QVERIFY2(!result.hasUnknownNames, qPrintable(text));
}

COUNTERSIGN_TEST(StatementCorpusTest)
#include "StatementCorpusTest.moc"
