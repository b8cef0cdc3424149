#include "doctor/Reach.h"
#include "Household.h"
#include "support/Registry.h"

#include <QScopeGuard>

namespace countersign::doctor {

class ReachTest : public QObject {
    Q_OBJECT

    using Kind = model::GateFile::Kind;

    static std::string exposureOf(Kind kind, const std::filesystem::path& path)
    {
        const control::Separation separation = control::examineSeparation({.files = {{kind, path}}});
        return separation.isBroken() ? control::describe(separation.exposures.at(0)) : "";
    }

    /// With a PATH that holds only a `sudo` that prints `listing`, and notes that it was run.
    static Section withSudo(const test::Household& household, const std::string& listing, const std::string& group)
    {
        const auto sudo = household.write("bin/sudo", "#!/bin/sh\n: >\"$0.asked\"\necho '" + listing + "'\n");
        std::filesystem::permissions(sudo, std::filesystem::perms::owner_all);
        const auto restoring = qScopeGuard([path = qgetenv("PATH")] { qputenv("PATH", path); });
        qputenv("PATH", sudo.parent_path().c_str());
        return examineReach({}, {}, {group});
    }

private slots:
    void readingCountsOnlyForWhatIsPrivate()
    {
        const test::OrdinaryUser user;
        // Any file that is root's and open to read would do.
        QCOMPARE(exposureOf(Kind::Approvers, "/bin/sh"), "");
        QCOMPARE(exposureOf(Kind::Secret, "/bin/sh"), "read /bin/sh");
        QCOMPARE(exposureOf(Kind::State, "/usr"), "read /usr");
        QCOMPARE(exposureOf(Kind::Rules, "/usr/no-such-rules.toml"), "");
    }

    void anOwnerCanAlwaysGetBackIn()
    {
        const test::OrdinaryUser user;
        const test::Household household;
        const auto file = household.write("gate.toml", "");
        std::filesystem::permissions(file, std::filesystem::perms::none);
        QCOMPARE(exposureOf(Kind::Configuration, file), "read and change " + file.string() + ", which you own");
    }

    void aFolderOrALinkOnTheWayIsEnough()
    {
        const test::OrdinaryUser user;
        const test::Household household;
        const std::string blame = ", since you can write to " + household.project.string();
        const auto missing = household.project / "access.toml";
        QCOMPARE(exposureOf(Kind::Rules, missing), "replace " + missing.string() + blame);
        const auto link = household.project / "programs";
        std::filesystem::create_directory_symlink("/bin", link);
        QCOMPARE(exposureOf(Kind::Approvers, link / "sh"), "replace " + (link / "sh").string() + blame);
    }

    void theSamePathsOnAnotherMachineAreNoAlarm()
    {
        const test::Household household;
        model::Installation installation{control::describeThisProcess(household.project),
                                         {{Kind::Secret, household.write("app.url", "")}}};
        QVERIFY(control::examineSeparation(installation).isGatesUser);

        auto rebooted = installation;
        rebooted.process->boot = "another";
        ++installation.process->stateInode;
        for (const auto& elsewhere : {rebooted, installation}) {
            const control::Separation separation = control::examineSeparation(elsewhere);
            QVERIFY(!separation.isBroken());
            QCOMPARE(examineReach(elsewhere, separation, {}).status(), Status::Unknown);
        }
    }

    void waysToRootAreFindings()
    {
        const test::Household household;
        QCOMPARE(withSudo(household, "(ALL) NOPASSWD: ALL", "users").status(), Status::Clean);
        QCOMPARE(withSudo(household, "", "docker").findings.at(0).where, "the group docker");
        QVERIFY(!std::filesystem::exists(household.project / "bin/sudo.asked"));

        QCOMPARE(withSudo(household, "(ALL : ALL) ALL", "sudo").status(), Status::Clean);
        QCOMPARE(withSudo(household, "(root) NOPASSWD: /usr/bin/apt", "sudo").status(), Status::Unknown);
        QCOMPARE(withSudo(household, "(ALL) NOPASSWD: ALL", "wheel").status(), Status::Found);
    }
};

COUNTERSIGN_TEST(ReachTest)

} // namespace countersign::doctor

#include "ReachTest.moc"
