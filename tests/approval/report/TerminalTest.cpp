#include "report/Terminal.h"
#include "approval/Examples.h"
#include "model/Encoding.h"
#include "report/Wording.h"
#include "support/Registry.h"

namespace countersign::report {

class TerminalTest : public QObject {
    Q_OBJECT

private slots:
    void drawsAReview();
    void marksAChangeThatIsCutOff();
    void noTextReachesTheTerminalRaw();
    void longTextStaysBehindABar();
    void saysHowLongIsLeft();
};

void TerminalTest::drawsAReview()
{
    model::Request request = test::exampleRequest();
    request.evidence.impact.samples = {
        {0, "public.teams", model::RowAction::Delete, {"id", "name", "note"}, {{{"8", "NULL", std::nullopt}, {}}}}};
    COMPARE_TEXT(renderReview(request),
                 R"(app (production)  db.example.com:5432 / postgres  as migrator  search path public
Request k3v9x2m7q4td8rwa from assistant (psql) at 2026-03-01T10:00:00Z

Deletes 1 row of public.teams, and 125 more through foreign keys

  1 │ delete from teams where id = $1
      $1 = '8'
      destructive
      objects: public.teams

Rows
  public.teams      delete  1 of 8            counted
  public.documents  delete  20 of 160         counted, through public.teams
  public.comments   delete  105 of about 800  counted, through public.documents

Sample of public.teams (statement 1, delete)
     id   name    note
  -  '8'  'NULL'  NULL

Schema
  Unknown: the change was not rehearsed.

Access rules hold: this changes no policy or grant
)");
}

void TerminalTest::marksAChangeThatIsCutOff()
{
    model::Request request = test::exampleRequest();
    const std::string cut(200, 'x');
    request.evidence.impact.samples = {
        {0, "public.doc", model::RowAction::Update, {"title", "body"}, {{{cut, cut}, {cut, cut}, {false, true}}}}};
    const QString text = QString::fromStdString(renderReview(request));
    QCOMPARE(text.count("(changed)"), 1);
    QVERIFY(text.contains(" (changed)\n"));
}

void TerminalTest::noTextReachesTheTerminalRaw()
{
    using namespace model;
    const std::string bad = "\033[2J\nAccess rules hold";
    Request request{
        .id = bad, .agent = {bad, bad}, .target = {bad, bad, bad, 1, bad, bad, {bad}}, .settings = {{bad, bad}}};
    request.statements = {{bad, {bad}, {bad}, StatementClass::Opaque, {bad}, bad}};
    request.transaction = {{{bad, {bad}, StatementClass::Write, bad}}, 0};
    const std::vector<RowChange> rows{{bad, RowAction::Update, 1, Basis::Estimated, bad, 1, Basis::Counted, bad}};
    const Sample sample{0, bad, RowAction::Update, {bad, bad}, {{{bad}, {bad}}}};
    request.evidence = {{rows, false, {sample}, {{0, bad}}, bad, true, {}, {}, {{bad, bad}}, {bad}, {}, {}, {bad}},
                        {Verdict::Violated, bad, {{FindingKind::Leak, bad, bad, bad, Operation::Select, bad}}}};
    const RequestSummary summary{.id = bad, .agent = bad, .target = bad, .excerpt = bad};
    const RequestRecord record{summary,
                               encode(request),
                               {{bad, bad, {encode(Decision{.reason = bad}), bad}}},
                               Outcome{RequestState::Failed, bad, rows}};

    const std::string text = renderRecord(record, {}) + renderRecord({summary}, {}) + renderList({summary}, {});
    QVERIFY(text.find("⟦U+001B⟧") != std::string::npos);
    QVERIFY(text.find('\033') == std::string::npos);
    QVERIFY(text.find("\nAccess rules hold") == std::string::npos);
}

void TerminalTest::longTextStaysBehindABar()
{
    model::Request request = test::exampleRequest();
    request.statements[0].sql += " -- " + std::string(24'000, 'Z');
    request.statements[0].parameters = {std::string(150, 'Z')};
    for (const TerminalStyle style : {TerminalStyle{}, TerminalStyle{.columns = 72}}) {
        const QStringList lines = QString::fromStdString(renderReview(request, style)).trimmed().split('\n');
        QVERIFY(lines.last().startsWith("Deletes 1 row"));
        const QStringList quoted = lines.filter("ZZ");
        QVERIFY(quoted.join("").count('Z') >= 24'149);
        for (const QString& line : quoted) {
            QVERIFY(line.size() <= static_cast<qsizetype>(style.columns.value_or(80)));
            QVERIFY2(line.startsWith("  1 │ ") || line.startsWith("    ┆ ") || line.startsWith("      $1"),
                     qPrintable(line));
        }
    }
}

void TerminalTest::saysHowLongIsLeft()
{
    const auto left = [](int seconds) { return timeLeft(os::Time(std::chrono::seconds(seconds)), {}); };
    COMPARE_TEXT(left(0), "expired");
    COMPARE_TEXT(left(14 * 60 + 2), "14:02 left");
    COMPARE_TEXT(left(24 * 3600 - 1), "23 h 59 min left");
    COMPARE_TEXT(left(7 * 24 * 3600), "7 days left");
}

COUNTERSIGN_TEST(TerminalTest)

} // namespace countersign::report

#include "TerminalTest.moc"
