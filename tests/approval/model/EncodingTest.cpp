#include "model/Encoding.h"
#include "approval/Examples.h"
#include "model/Names.h"
#include "model/Timestamp.h"
#include "support/Registry.h"

namespace countersign::model {

class EncodingTest : public QObject {
    Q_OBJECT

private slots:
    void keepsEveryMemberOfARequest();
    void readsARequestWithOnlyThePublishedMembers();
    void keepsTextThatIsNotUtf8();
    void writesTheDecisionsPublishedForm();
    void refusesBadDecisions_data();
    void refusesBadDecisions();
    void refusesANewerFormatByType();
    void refusesEveryTruncation();
    void readsOnlyCanonicalTimes();
    void namesEnumerationsBothWays();
};

namespace {

const Decision exampleDecision{DecisionKind::Approve, "SHA256:g", "k3", "ab", "app", 140, "", test::exampleTime};

} // namespace

void EncodingTest::keepsEveryMemberOfARequest()
{
    Request request = test::exampleRequest();
    request.settings = {{"DateStyle", "ISO, DMY"}};
    request.runsAlone = true;
    request.statements.push_back({"execute p", {std::nullopt, ""}, {}, StatementClass::Write, {"why"}, "insert …"});
    request.transaction = {{{"insert into t values ($1)", {"1"}, StatementClass::Schema, "INSERT 0 1"}}, 3};
    Impact& impact = request.evidence.impact;
    impact.rows.push_back({"public.t", RowAction::Update, std::nullopt, Basis::Unknown, "timed out"});
    impact.samples = {{1, "public.t", RowAction::Update, {"a"}, {{{"1"}, {std::nullopt}}}, {"a"}}};
    impact.discards = {{1, "public.old", true}};
    impact.schemaDiff = "-a\n+b\n";
    impact.isRehearsed = true;
    impact.locks = {{"public.t", "RowExclusiveLock"}};
    impact.rewrites = {"public.t"};
    impact.notes = {"note"};
    request.evidence.access.findings = {{FindingKind::Leak, "m", "r", "p", Operation::Select, "w"},
                                        {FindingKind::Gap, "m"}};
    QVERIFY(decodeRequest(encode(request)) == request);
}

void EncodingTest::readsARequestWithOnlyThePublishedMembers()
{
    const std::string document = R"({"format": 1, "id": "k3", "gate": "SHA256:g",
      "created": "2026-03-01T10:00:00Z", "expires": "2026-03-02T10:00:00Z",
      "agent": {"name": "assistant", "application": "psql"},
      "target": {"name": "app", "environment": "production", "host": "db", "port": 5432,
                 "database": "postgres", "role": "migrator", "search_path": ["public"]},
      "class": "destructive", "statements": [{"sql": "delete from t", "parameters": ["8"], "objects": ["public.t"]}],
      "impact": {"rows": [{"relation": "public.t", "action": "delete", "count": 20, "basis": "counted"}],
                 "schema_diff": "", "locks": [{"relation": "public.t", "mode": "RowExclusiveLock"}], "rewrites": []},
      "access": {"verdict": "holds", "findings": []}})";
    const Request request = decodeRequest(document);
    QVERIFY(request.created == test::exampleTime);
    QCOMPARE(request.evidence.impact.rows.at(0).count.value(), 20);
    QVERIFY(!request.evidence.impact.rowsAreComplete);
    QCOMPARE(test::messageOf<FormatError>([&] { decodeRequest(test::replaced(document, "5432", "70000")); }),
             "target: port: not a whole number in range");
    QVERIFY_THROWS_EXCEPTION(FormatError, decodeRequest(test::replaced(document, ": 20,", ": -20,")));
}

void EncodingTest::keepsTextThatIsNotUtf8()
{
    Request request = test::exampleRequest();
    request.statements[0].sql = "select 'caf\xE9'";
    request.statements[0].parameters = {"\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82", std::string(1, 0)};
    QVERIFY(decodeRequest(encode(request)) == request);
}

void EncodingTest::writesTheDecisionsPublishedForm()
{
    COMPARE_TEXT(encode(exampleDecision), R"({
  "format": 1,
  "kind": "approve",
  "gate": "SHA256:g",
  "request": "k3",
  "request_sha256": "ab",
  "confirm": "app",
  "max_rows": 140,
  "reason": "",
  "time": "2026-03-01T10:00:00Z"
}
)");
    QVERIFY(decodeDecision(encode(exampleDecision)) == exampleDecision);
}

void EncodingTest::refusesBadDecisions_data()
{
    QTest::addColumn<QByteArray>("from");
    QTest::addColumn<QByteArray>("to");
    QTest::addColumn<QString>("error");
    const auto row = [](const char* name, const QByteArray& from, const QByteArray& to, const char* error) {
        QTest::newRow(name) << from << to << error;
    };
    row("duplicate", "140", R"(140, "max_rows": 9)", "max_rows: given twice");
    row("escaped duplicate", "140", R"(140, "max\u005frows": 9)", "max_rows: given twice");
    row("unknown member", "140", R"(140, "only_if": 1)", "only_if: unknown member");
    row("missing member", R"("gate": "SHA256:g",)", "", "gate: missing");
    row("fraction", "140", "140.5", "max_rows: not a whole number");
    row("overflow", "140", "9223372036854775808", "max_rows: not a whole number");
    row("wrong type", R"("app")", "true", "confirm: unexpected boolean");
    row("hidden text", R"("app")", R"({"raw_bytes": "617070"})", "confirm: unexpected object");
    row("unknown kind", "approve", "freeze", "kind: not one of");
    row("bad time", "03-01", "02-30", "time: not a time");
    row("bad bytes", "k3", "\xFF", "not valid JSON");
    row("tail behind a zero", "}", QByteArray("}\0{", 3), "not valid JSON");
    row("deep", "140", QByteArray(100000, '['), "nested too deeply");
}

void EncodingTest::refusesBadDecisions()
{
    QFETCH(QByteArray, from);
    QFETCH(QByteArray, to);
    QFETCH(QString, error);
    const std::string document = test::replaced(encode(exampleDecision), from.toStdString(), to.toStdString());
    QCOMPARE(test::messageOf<FormatError>([&] { decodeDecision(document); }).left(error.size()), error);
}

void EncodingTest::refusesANewerFormatByType()
{
    QVERIFY_THROWS_EXCEPTION(NewerFormatError, decodeRequest(R"({"format": 2})"));
    QVERIFY_THROWS_EXCEPTION(NewerFormatError, decodeDecision(R"({"format": 2})"));
}

void EncodingTest::refusesEveryTruncation()
{
    const std::string document = encode(exampleDecision);
    for (std::size_t size = 0; size + 1 < document.size(); ++size) {
        QVERIFY_THROWS_EXCEPTION(FormatError, decodeDecision(document.substr(0, size)));
    }
}

void EncodingTest::readsOnlyCanonicalTimes()
{
    QVERIFY(parseTime("2026-03-01T10:00:00Z") == test::exampleTime);
    for (const char* text : {"", "2026-3-1T10:00:00Z", "2026-03-01T10:00:00", "2026-03-01T10:00:00Z ",
                             "2026-03-01T10:00:60Z", "2026-03-01T10:00:00+01:00"}) {
        QVERIFY2(!parseTime(text), text);
    }
}

void EncodingTest::namesEnumerationsBothWays()
{
    QVERIFY(nameOf(RequestState::InDoubt) == "in_doubt");
    QVERIFY(nameOf(StatementClass::Opaque) == "opaque");
    QVERIFY(fromName<RequestState>("withdrawn") == RequestState::Withdrawn);
    QVERIFY(fromName<Mode>("read-only") == Mode::ReadOnly);
    QVERIFY(!fromName<Verdict>("Holds"));
}

COUNTERSIGN_TEST(EncodingTest)

} // namespace countersign::model

#include "EncodingTest.moc"
