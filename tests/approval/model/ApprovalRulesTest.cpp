#include "model/ApprovalRules.h"
#include "approval/Examples.h"
#include "support/Registry.h"

namespace countersign::model {

class ApprovalRulesTest : public QObject {
    Q_OBJECT

    static std::int64_t capFor(std::optional<std::int64_t> count, Basis basis)
    {
        Request request = test::exampleRequest();
        request.evidence.impact.rows = {{"public.t", RowAction::Delete, count, basis}};
        return proposedRowCap(request).value_or(-1);
    }

private slots:
    void onlyDestructiveAndOpaqueNeedConfirmation()
    {
        QVERIFY(needsConfirmation({.statementClass = StatementClass::Destructive}));
        QVERIFY(needsConfirmation({.statementClass = StatementClass::Opaque}));
        QVERIFY(!needsConfirmation({.statementClass = StatementClass::Access}));
    }

    void capAddsSlackByBasis()
    {
        QCOMPARE(proposedRowCap(test::exampleRequest()).value(), 138);
        QCOMPARE(capFor(0, Basis::Counted), 0);
        QCOMPARE(capFor(1, Basis::Counted), 1);
        QCOMPARE(capFor(1, Basis::Estimated), 101);
        QCOMPARE(capFor(5000, Basis::Estimated), 10000);
    }

    void doubtProposesNoCap()
    {
        QCOMPARE(capFor(std::nullopt, Basis::Unknown), -1);
        QCOMPARE(capFor(INT64_MAX, Basis::Estimated), -1);

        Request alone = test::exampleRequest();
        alone.runsAlone = true;
        QVERIFY(!proposedRowCap(alone));

        Request incomplete = test::exampleRequest();
        incomplete.evidence.impact.rowsAreComplete = false;
        QVERIFY(!proposedRowCap(incomplete));
    }
};

COUNTERSIGN_TEST(ApprovalRulesTest)

} // namespace countersign::model

#include "ApprovalRulesTest.moc"
