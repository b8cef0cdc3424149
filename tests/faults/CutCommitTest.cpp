#include "faults/rig/Relay.h"
#include "postgres/Url.h"
#include "support/Gate.h"
#include "support/Postgres.h"
#include "support/Registry.h"

#include <libpq-fe.h>

namespace countersign::faults {

class CutCommitTest : public QObject {
    Q_OBJECT

    /// Cuts the connection that has sent the mark, at the first answer after it has also sent `last`.
    static Relay::Tap cuttingAfter(std::string_view last)
    {
        return [last, isMarked = false, isDue = false](Relay::Direction direction, std::string_view bytes) mutable {
            if (direction == Relay::Direction::ToClient) {
                return isDue ? Relay::Fate::Cut : Relay::Fate::Forward;
            }
            isMarked = isMarked || bytes.find("'Marked'") != std::string_view::npos;
            isDue = isDue || (isMarked && bytes.find(last) != std::string_view::npos);
            return Relay::Fate::Forward;
        };
    }

private slots:
    void aPassedWriteIsInDoubtOnlyOnceItsCommitIsSent_data()
    {
        QTest::addColumn<QString>("sqlState");
        QTest::newRow("insert") << "08006";
        QTest::newRow("COMMIT") << "08007";
    }

    void aPassedWriteIsInDoubtOnlyOnceItsCommitIsSent()
    {
        QFETCH(const QString, sqlState);
        const test::Database database;
        const Relay relay(std::uint16_t{0}, postgres::locate(database.url()).port,
                          cuttingAfter(QTest::currentDataTag()));
        const test::Gate gate(
            postgres::withOptions(database.url(), {{"port", std::to_string(relay.port())}, {"sslmode", "disable"}}),
            {.mode = model::Mode::Write});
        const std::unique_ptr<PGconn, decltype(&PQfinish)> client(PQconnectdb(gate.url().c_str()), PQfinish);
        PQsetErrorVerbosity(client.get(), PQERRORS_SQLSTATE);
        PQclear(PQexec(client.get(), "insert into teams (name) values ('Marked')"));
        const QString error = PQerrorMessage(client.get());
        QVERIFY2(error.contains(sqlState), qPrintable(error));
    }
};

COUNTERSIGN_TEST(CutCommitTest)

} // namespace countersign::faults

#include "CutCommitTest.moc"
