#include "approval/Examples.h"
#include "report/AccessWording.h"
#include "report/Headline.h"
#include "report/Matrix.h"
#include "report/Terminal.h"
#include "support/Registry.h"

namespace countersign::report {

class AccessReportTest : public QObject {
    Q_OBJECT

    using Kind = model::FindingKind;
    using Operation = model::Operation;
    using Reach = model::Reach;
    using Verdict = model::Verdict;

    static model::Request policyChange(model::Access access)
    {
        return {.statementClass = model::StatementClass::Access,
                .statements = {{"alter policy p on t using (true)", {}, {"public.t"}, model::StatementClass::Access}},
                .evidence = {{}, std::move(access)}};
    }

    static model::Access withoutRule(const std::string& seen, const model::Ability& after)
    {
        return {.findings = {{Kind::Gap, "It has no rule.", "public.t"}},
                .observations = {seen},
                .matrix = {{"member", "public.t", Operation::Select, {Reach::Absent}, after, true}}};
    }

private slots:
    void drawsAllOfACheck();
    void aViolationSaysWhatAndWho();
    void aViolationIsNeverCrowdedOut();
    void theWorstFindingIsSaidOnce();
    void anUnknownSaysWhatWasSeenInItsOwnTone();
    void aLongMatrixKeepsWhatStandsOut();
    void noTextReachesTheTerminalRaw();
};

void AccessReportTest::drawsAllOfACheck()
{
    const model::Ability own{Reach::Some, "own rows"};
    const model::Access access{
        Verdict::Violated,
        "1 leak",
        {{Kind::Leak, "Reads a row of another team.", "public.t", "member", Operation::Select, "select 1;"},
         {Kind::Advice, "It has no key.", "public.a", {}, {}, {}, {{"no_key", model::LintCategory::Performance}}}},
        {{Kind::Lockout, "Cannot add a row.", "public.a", "member", Operation::Insert}},
        {"Nobody reaches public.n"},
        {{"member", "public.a", Operation::Select, own, own, true},
         {"member", "public.t", Operation::Select, own, {Reach::All}, true, true},
         {"visitor", "public.t", Operation::Select, {Reach::None}, {Reach::None}}},
        {"Read 2 relations."},
        {{"public.n", model::RuleSource::Agent, "[tables.\"public.n\"]"}}};
    COMPARE_TEXT(renderAccess(access), R"(Access rules violated: 1 leak

Seen where there is no rule
  Nobody reaches public.n

Findings
  Leak in public.t (member, select): Reads a row of another team.
    │ select 1;

Advice
  Performance warning in public.a (no_key): It has no key.

Already on the target, and no part of the verdict
  Lockout in public.a (member, insert): Cannot add a row.

Who can do what (2 relations, 2 changes, 1 against the rules)
  RELATION  PERSONA  SELECT                INSERT  UPDATE  DELETE
  public.t  member   ! own rows → all
  public.t  visitor  none
  public.a  member   * own rows (changed)
  * changes (before → after)   ! breaks a rule

Offered rule for public.n
  Proposed by the agent, and unverified. Save it only if it says what you intend.
    │ [tables."public.n"]

What was tried
  Read 2 relations.
)");
}

void AccessReportTest::aViolationSaysWhatAndWho()
{
    const auto headlineOf = [](Kind kind, Operation operation) {
        return headline(policyChange({Verdict::Violated, "", {{kind, "", "public.t", "member", operation}}}));
    };
    const std::string change = "; changes a policy (public.t)";
    QCOMPARE(headlineOf(Kind::Leak, Operation::Select), "Leaks public.t to member" + change);
    QCOMPARE(headlineOf(Kind::Leak, Operation::Delete), "Lets member make forbidden writes to public.t" + change);
    QCOMPARE(headlineOf(Kind::Leak, Operation::Execute), "Lets member call public.t against the rules" + change);
    QCOMPARE(headlineOf(Kind::Lockout, Operation::Select), "Locks member out of public.t" + change);

    const model::Request request = policyChange({Verdict::Violated, "", {{Kind::Leak, "", "public.t", "member"}}});
    COMPARE_TEXT(title(request), "Change a policy");
    COMPARE_TEXT(accessBrief(request.evidence.access).text, "Leaks public.t");
}

void AccessReportTest::aViolationIsNeverCrowdedOut()
{
    model::Request request = test::exampleRequest();
    request.statements.push_back({"drop schema audit cascade", {}, {"audit"}, model::StatementClass::Destructive});
    request.evidence.access = {Verdict::Violated, "", {{Kind::Leak, "", "public.t", "visitor"}}};
    COMPARE_TEXT(headline(request), "Drops a schema (audit); leaks public.t to visitor; and 1 more change");
}

void AccessReportTest::theWorstFindingIsSaidOnce()
{
    model::Access access{Verdict::Violated, "1 leak", {{Kind::Leak, "A member reads every row."}}};
    COMPARE_TEXT(worstFinding(access).value().text, "A member reads every row.");
    access.summary = "a member reads every row";
    QVERIFY(!worstFinding(access));
    access.summary += " (and 2 more)";
    QVERIFY(!worstFinding(access));
}

void AccessReportTest::anUnknownSaysWhatWasSeenInItsOwnTone()
{
    const model::Access open = withoutRule("Anyone can read every row of public.t", {Reach::All});
    QVERIFY(headline(policyChange(open)).starts_with("Anyone can read every row of public.t; "));
    QCOMPARE(accessBrief(open).tone, Tone::Risk);
    QCOMPARE(matrixLines(open).front().entries.front().tone, Tone::Risk);

    const model::Access closed = withoutRule("Each member reaches only their own rows", {Reach::Some, "own rows"});
    QVERIFY(headline(policyChange(closed)).starts_with("Each member reaches only their own rows; "));
    QCOMPARE(accessBrief(closed).tone, Tone::Doubt);
    COMPARE_TEXT(accessBrief(model::Access{}).text, "Access unknown");
}

void AccessReportTest::aLongMatrixKeepsWhatStandsOut()
{
    model::Access access{.verdict = Verdict::Holds};
    for (int table = 0; table < 1000; ++table) {
        access.matrix.push_back({"member",
                                 "public.t" + std::to_string(table),
                                 Operation::Select,
                                 {Reach::All},
                                 {table == 700 ? Reach::None : Reach::All}});
    }
    COMPARE_TEXT(matrixLines(access).front().relation, "public.t700");
    const QString text = QString::fromStdString(renderAccess(access));
    QVERIFY(text.contains("* all → none\n  and 999 more lines without change or fault\n"));
}

void AccessReportTest::noTextReachesTheTerminalRaw()
{
    const std::string bad = "\033[2J\nAccess rules hold";
    const std::vector<model::Finding> findings{{Kind::Gap, bad, bad, bad, Operation::Select, bad},
                                               {Kind::Advice, bad, bad, {}, {}, {}, {{bad}}}};
    model::Request request = policyChange({Verdict::Unknown,
                                           bad,
                                           findings,
                                           findings,
                                           {bad},
                                           {{bad, bad, Operation::Select, {Reach::Some, bad}, {Reach::All, bad}}},
                                           {bad},
                                           {{bad, model::RuleSource::Agent, bad}}});
    request.claims = {bad, bad};
    const std::string text = renderReview(request);
    QVERIFY(text.find("The agent's reason (its own claim, unverified)") != std::string::npos);
    QVERIFY(text.find('\033') == std::string::npos);
    QVERIFY(text.find("\nAccess rules hold") == std::string::npos);
}

COUNTERSIGN_TEST(AccessReportTest)

} // namespace countersign::report

#include "AccessReportTest.moc"
