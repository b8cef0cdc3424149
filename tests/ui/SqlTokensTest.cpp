#include "ui/text/SqlTokens.h"
#include "support/Registry.h"

using namespace countersign;

class SqlTokensTest : public QObject {
    Q_OBJECT

private slots:
    void splits_data();
    void splits();
};

void SqlTokensTest::splits_data()
{
    QTest::addColumn<QString>("sql");
    QTest::addColumn<QString>("marked");
    QTest::newRow("keywords") << "Delete from t where a = $12"
                              << "R[Delete] K[from] t K[where] a = P[$12]";
    QTest::newRow("names") << "dropped, drop$a$, \"drop\""
                           << "dropped, drop$a$, \"drop\"";
    QTest::newRow("doubled quote") << "'a'' drop' drop"
                                   << "L['a'' drop'] R[drop]";
    QTest::newRow("plain backslash") << "'\\' drop"
                                     << "L['\\'] R[drop]";
    QTest::newRow("escaped quote") << "E'\\'' drop"
                                   << "L[E'\\''] R[drop]";
    QTest::newRow("word ending in e") << "date'\\' drop"
                                      << "dateL['\\'] R[drop]";
    QTest::newRow("continued escapes") << "e'a'\n'\\'' drop"
                                       << "L[e'a'\n'\\''] R[drop]";
    QTest::newRow("carriage return") << "-- a\rdrop"
                                     << "C[-- a]\rR[drop]";
    QTest::newRow("nested comment") << "/* /* */ a */ drop"
                                    << "C[/* /* */ a */] R[drop]";
    QTest::newRow("body") << "do $x$ drop $x$"
                          << "K[do] L[$x$] R[drop] L[$x$]";
    QTest::newRow("comment in a body") << "$$--$$; drop"
                                       << "L[$$]C[--]L[$$]; R[drop]";
    QTest::newRow("unterminated string") << "E'\\"
                                         << "L[E'\\]";
    QTest::newRow("unterminated body") << "$a$ /*"
                                       << "L[$a$] C[/*]";
}

void SqlTokensTest::splits()
{
    QFETCH(const QString, sql);
    const std::string bytes = sql.toStdString();
    std::string result;
    for (const ui::SqlToken& token : ui::splitSql(bytes)) {
        const std::string text(token.text);
        const char initial = std::string_view(" KRLPC").at(static_cast<std::size_t>(token.kind));
        result += token.kind == ui::TokenKind::Plain ? text : initial + ('[' + text + ']');
    }
    QTEST(QString::fromStdString(result), "marked");
}

COUNTERSIGN_TEST(SqlTokensTest)
#include "SqlTokensTest.moc"
