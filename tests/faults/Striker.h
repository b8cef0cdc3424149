#pragma once

#include "faults/load/Dice.h"
#include "faults/load/Testimony.h"
#include "faults/rig/Rig.h"

#include <span>

namespace countersign::faults {

/// Injects faults into a rig that is at work. Each begins and ends with everything running, and waits for proof that it
/// has struck and that the gate has got over it. Where the proof does not come, it throws.
class Striker {
public:
    struct Fault {
        std::string_view name;
        void (Striker::*inject)();
        /// How often it comes, against the others. Those that cost an initdb or a recovery are rare.
        int weight;
    };

    static std::span<const Fault> faults();

    Striker(Rig& rig, Dice dice, Diary& diary);

    /// How often the gate has had SIGKILL.
    [[nodiscard]] int kills() const { return m_kills; }

    /// Until an agent hears that one more approved change is committed.
    void awaitCommit();

private:
    void killAtRandom();
    void killInLedgerWrite();
    void killOnStalledDisk();
    void killOnFullDisk();
    void killBeforeCommit();
    void killAfterCommit();
    void killWhileStarting();
    void stopInGoodOrder();
    void killConsole();
    void killTwin();
    void killGateWithTwin();
    template <void (Target::*stop)(), Relay::Fate fateOfCommit>
    void restartTarget();
    void cutBeforeCommit();
    void cutAfterCommit();
    void cutAgentsInCommit();
    void cutEverything();
    void fillDisk();
    void nearlyFillDisk();
    void stepClockForward();
    void stepClockBack();
    void reloadBrokenConfiguration();

    void killGate();
    void catchCommit(CommitTrap::Moment moment);
    void catchCommit();
    void hinderWrites(Disk disk, int count);
    void stepClock(int sign);
    /// Makes something happen, and returns what the gate logs after these words, up to the end of their line.
    std::string provoke(const std::string& words, const std::function<void()>& cause);
    Postmaster awaitTwin(const std::function<void()>& cause);
    Postmaster switchTwinOn();
    /// Throws at once if the gate exits meanwhile.
    void awaitWhileGateRuns(const std::string& what, const std::function<bool()>& condition);

    Rig& m_rig;
    GateProcess& m_gate;
    Dice m_dice;
    Diary& m_diary;
    int m_kills = 0;
};

} // namespace countersign::faults
