#include "Console.h"
#include "support/Registry.h"
#include "ui/link/TrustDialog.h"

namespace countersign::test {

class FaultWarningTest : public QObject {
    Q_OBJECT

    void report(ui::GateTrust& trust, const std::string& fault) const
    {
        const control::Attest call = trust.challenge();
        trust.judge(m_gateKey.publicKey(), call,
                    control::signAttestation(m_gateKey, call, {.isVerified = true, .fault = fault}));
    }

    const signing::SigningKey m_gateKey = signing::SigningKey::generate();

private slots:
    void aNewFaultJoinsTheWarningAndClosesItsDialog()
    {
        ui::GateTrust trust({});
        report(trust, "entry 9 was altered");
        QWidget window;
        auto* dialog = new ui::TrustDialog(trust, &window);
        dialog->open();
        report(trust, "entry 9 was altered");
        QVERIFY(dialog->isVisible());

        report(trust, "entry 2 is missing");
        QVERIFY(!dialog->isVisible());
        QCOMPARE(ui::accountOf(trust), "The gate reports: entry 9 was altered.\nThe gate reports: entry 2 is missing.");
        trust.accept();
        report(trust, "entry 2 is missing");
        QCOMPARE(ui::accountOf(trust), "");
    }

    void aFaultThatWasNotShownIsNotAccepted()
    {
        ui::GateTrust trust({});
        for (int entry = 9; entry > 0; --entry) {
            report(trust, "entry " + std::to_string(entry) + " was altered");
        }
        QVERIFY(!ui::accountOf(trust).contains("entry 1"));
        trust.accept();
        report(trust, "entry 1 was altered");
        QCOMPARE(ui::accountOf(trust), "The gate reports: entry 1 was altered.");
    }
};

COUNTERSIGN_TEST(FaultWarningTest)

} // namespace countersign::test

#include "FaultWarningTest.moc"
