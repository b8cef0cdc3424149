#include "Trial.h"
#include "sql/Parser.h"
#include "support/Registry.h"

#include <toml++/toml.h>

using namespace countersign;

class CorpusReviewTest : public QObject {
    Q_OBJECT

private slots:
    void reviewsEveryHeldStatementWithoutATrace();
};

void CorpusReviewTest::reviewsEveryHeldStatementWithoutATrace()
{
    const test::Database database;
    test::Trial trial(database);
    const auto corpus = toml::parse_file(test::sourcePath("tests/corpus/statements.toml").string());
    int reviewed = 0;
    for (const auto& node : *corpus["case"].as_array()) {
        const auto& entry = *node.as_table();
        std::string text;
        if (const auto* before = entry["before"].as_array()) {
            for (const auto& statement : *before) {
                text.append(statement.value_or("")).append(";\n");
            }
        }
        text += entry["sql"].value_or("");
        if (entry["expect"] == "read" || !std::holds_alternative<sql::Script>(sql::parse(text))) {
            continue;
        }
        const auto evidence = trial.review(text);
        const auto& impact = evidence.impact;
        QVERIFY2(impact.rowsAreComplete || !impact.notes.empty(), text.c_str());
        QVERIFY2(entry["class"] != "access" || evidence.access.verdict == model::Verdict::Unknown, text.c_str());
        QVERIFY2(entry["class"] != "opaque" || !impact.rowsAreComplete, text.c_str());
        ++reviewed;
    }
    QVERIFY(reviewed > 0);
    QCOMPARE(trial.value("select pg_current_xact_id_if_assigned()"), "NULL");
    QCOMPARE(trial.value("select is_called from private.invoice_numbers"), "f");
    QVERIFY(!QString::fromStdString(database.log()).contains("read-only transaction"));
}

COUNTERSIGN_TEST(CorpusReviewTest)
#include "CorpusReviewTest.moc"
