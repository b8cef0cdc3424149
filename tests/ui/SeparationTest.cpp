#include "Deployment.h"
#include "support/Keyring.h"
#include "ui/window/SeparationDialog.h"

namespace countersign::test {

class SeparationTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { Keyring::forThisProcess(); }

    void warnsWhileTheGateRunsAsThisUser()
    {
        Deployment deployment;
        Console console(deployment.gate.socket());
        console.widget("separationNotice");
        VERIFY_CONTAINS(console.text("separationText"), "an agent that runs as you can go round the gate");
        console.click("explainSeparation");
        QWidget& dialog = console.widget("separationDialog");
        VERIFY_CONTAINS(textIn(dialog, "separationCommand"), "countersign init --system");
        QCOMPARE(textIn(dialog, "doctorCommand"), "countersign doctor");
        photograph(dialog, "separation-dialog");
        console.click("closeSeparation");
        QVERIFY(console.shows("separationNotice"));

        deployment.gate.stop();
        EVENTUALLY(!console.shows("separationNotice"));
        deployment.gate.start();
        EVENTUALLY(console.shows("separationNotice"));
    }

    void saysSoInTheDemoBelowTheReview()
    {
        Deployment deployment;
        Console console(deployment.gate.socket(), deployment.gate.key());
        const os::Process agent(deployment.psql("delete from teams where id = 8"));
        console.widget("headline");
        const QWidget& notice = console.widget("separationNotice");
        VERIFY_CONTAINS(console.text("separationText"), "Demo: ");
        EVENTUALLY_EQUAL(notice.geometry().bottom(), console.window().rect().bottom());
        QVERIFY(notice.height() < 3 * notice.fontMetrics().height());
        photograph(console.window(), "separation-notice");
    }

    void namesTheFilesThatLieOpen()
    {
        using Way = control::Exposure::Way;
        const control::Separation separation{
            .exposures = {{{.path = "/etc/countersign/app.url"}, Way::Read},
                          {{.path = "/srv/rules/\u202Eapp.toml"}, Way::Replace, "/srv/rules"}}};
        QWidget window;
        auto* dialog = new ui::SeparationDialog(separation, false, &window);
        dialog->open();
        QCOMPARE(textIn(*dialog, "separationCause"),
                 "You can read /etc/countersign/app.url.\n"
                 "You can replace /srv/rules/⟦U+202E⟧app.toml, since you can write to /srv/rules.");
        photograph(*dialog, "separation-files");
    }
};

COUNTERSIGN_TEST(SeparationTest)

} // namespace countersign::test

#include "SeparationTest.moc"
