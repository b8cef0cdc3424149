#include "faults/Striker.h"

#include "faults/rig/Patience.h"
#include "os/Files.h"

#include <fmt/core.h>

#include <array>

namespace countersign::faults {

using namespace std::chrono_literals;
using Fate = Relay::Fate;
using Moment = CommitTrap::Moment;

std::span<const Striker::Fault> Striker::faults()
{
    static constexpr std::array all = std::to_array<Fault>({
        {"gate killed at a random moment", &Striker::killAtRandom, 40},
        {"gate killed inside a write to disk", &Striker::killInLedgerWrite, 40},
        {"gate killed while its disk stalls", &Striker::killOnStalledDisk, 30},
        {"gate killed and started on a full disk", &Striker::killOnFullDisk, 15},
        {"gate killed before a COMMIT arrives", &Striker::killBeforeCommit, 20},
        {"gate killed after a COMMIT arrives", &Striker::killAfterCommit, 20},
        {"gate killed while it starts", &Striker::killWhileStarting, 15},
        {"gate killed with a twin, and during its initdb", &Striker::killGateWithTwin, 2},
        {"gate stopped with SIGTERM", &Striker::stopInGoodOrder, 10},
        {"console killed", &Striker::killConsole, 5},
        {"twin killed", &Striker::killTwin, 2},
        {"target crashed", &Striker::restartTarget<&Target::crash, Fate::Cut>, 6},
        {"target shut down", &Striker::restartTarget<&Target::shutDown, Fate::Forward>, 6},
        {"target's connection cut before a COMMIT arrives", &Striker::cutBeforeCommit, 12},
        {"target's connection cut after a COMMIT arrives", &Striker::cutAfterCommit, 12},
        {"agents' connections cut during a commit", &Striker::cutAgentsInCommit, 12},
        {"all connections cut", &Striker::cutEverything, 8},
        {"disk full", &Striker::fillDisk, 12},
        {"disk nearly full", &Striker::nearlyFillDisk, 12},
        {"clock stepped forward", &Striker::stepClockForward, 8},
        {"clock stepped back", &Striker::stepClockBack, 8},
        {"broken configuration reloaded", &Striker::reloadBrokenConfiguration, 10},
    });
    return all;
}

Striker::Striker(Rig& rig, Dice dice, Diary& diary)
    : m_rig(rig)
    , m_gate(rig.gate)
    , m_dice(dice)
    , m_diary(diary)
{
}

void Striker::killAtRandom()
{
    m_dice.pauseUpTo(300ms);
    killGate();
    m_gate.start();
}

void Striker::killInLedgerWrite()
{
    m_gate.panel().writesToLive = m_dice.between(1, 400);
    await("the gate to die in a write", [this] { return m_gate.exitStatus().has_value(); });
    killGate();
    m_gate.start();
}

/// Whatever the gate says during the stall, it says ahead of its ledger.
void Striker::killOnStalledDisk()
{
    hinderWrites(Disk::Stalled, 1);
    m_dice.pauseUpTo(200ms);
    killGate();
    m_gate.panel().disk = Disk::Sound;
    m_gate.start();
}

void Striker::killOnFullDisk()
{
    hinderWrites(m_dice.oneIn(2) ? Disk::Full : Disk::NearlyFull, m_dice.between(1, 10));
    killGate();
    m_gate.launch();
    const bool hasStarted = m_gate.awaitAnswer();
    m_gate.panel().disk = Disk::Sound;
    if (!hasStarted) {
        if (m_gate.exitStatus() != 1) {
            throw std::runtime_error("the gate crashed when it started on a full disk");
        }
        m_gate.start();
    }
}

void Striker::killBeforeCommit()
{
    catchCommit(Moment::Before);
    killGate();
    // A COMMIT that is on its way can arrive after its sender has died.
    m_rig.trap.release(m_dice.oneIn(2) ? Fate::Cut : Fate::Forward);
    m_gate.start();
}

void Striker::killAfterCommit()
{
    catchCommit(Moment::After);
    killGate();
    m_rig.trap.release(Fate::Cut);
    m_gate.start();
}

/// The second kill falls into the recovery from the first.
void Striker::killWhileStarting()
{
    killGate();
    m_gate.panel().writesToLive = m_dice.between(1, 60);
    m_gate.launch();
    await("the gate to die as it starts", [this] { return m_gate.exitStatus().has_value(); });
    killGate();
    m_gate.start();
}

void Striker::stopInGoodOrder()
{
    if (m_dice.oneIn(2)) {
        catchCommit();
    }
    m_gate.stop();
    m_rig.trap.release(Fate::Forward);
    m_gate.start();
}

void Striker::killConsole()
{
    const auto awaitSubscription = [this](int before) {
        awaitWhileGateRuns("the console to subscribe", [&] { return m_rig.console.subscriptions() > before; });
    };
    // First, the console that has seen the gate come and go must find the next one.
    killGate();
    const int before = m_rig.console.subscriptions();
    m_gate.start();
    awaitSubscription(before);
    m_dice.pauseUpTo(200ms);

    m_rig.console.kill();
    awaitCommit();
    const int after = m_rig.console.subscriptions();
    m_rig.console.start();
    awaitSubscription(after);
}

void Striker::killTwin()
{
    const auto twin = switchTwinOn();
    m_dice.pauseUpTo(500ms);
    ::kill(twin.processId, SIGKILL);
    while (awaitTwin([] {}).processId == twin.processId) {
    }
    m_gate.configure(false);
    provoke("Reloaded the configuration", [this] { m_gate.reload(); });
}

void Striker::killGateWithTwin()
{
    switchTwinOn();
    m_dice.pauseUpTo(500ms);
    killGate();
    m_gate.start();
    m_dice.pauseUpTo(800ms);
    killGate();
    m_gate.configure(false);
    m_gate.start();
}

template <void (Target::*stop)(), Fate fateOfCommit>
void Striker::restartTarget()
{
    if (m_dice.oneIn(2)) {
        catchCommit();
    }
    (m_rig.target.*stop)();
    m_rig.trap.release(fateOfCommit);
    m_dice.pauseUpTo(200ms);
    m_rig.target.start();
}

void Striker::cutBeforeCommit()
{
    catchCommit(Moment::Before);
    m_rig.trap.release(Fate::Cut);
}

void Striker::cutAfterCommit()
{
    catchCommit(Moment::After);
    m_rig.trap.release(Fate::Cut);
}

void Striker::cutAgentsInCommit()
{
    catchCommit();
    m_rig.agentRelay.cutAll();
    m_dice.pauseUpTo(30ms);
    m_rig.trap.release(Fate::Forward);
}

void Striker::cutEverything()
{
    catchCommit();
    m_rig.targetRelay.cutAll();
    m_rig.trap.release(Fate::Cut);
    m_dice.pauseUpTo(30ms);
    m_rig.agentRelay.cutAll();
}

/// It fills during a commit, so that there is an outcome which cannot be recorded.
void Striker::fillDisk()
{
    catchCommit();
    m_gate.panel().disk = Disk::Full;
    m_rig.trap.release(Fate::Forward);
    hinderWrites(Disk::Full, m_dice.between(5, 40));
    m_gate.panel().disk = Disk::Sound;
}

void Striker::nearlyFillDisk()
{
    hinderWrites(Disk::NearlyFull, m_dice.between(10, 60));
    m_gate.panel().disk = Disk::Sound;
}

void Striker::stepClockForward()
{
    stepClock(1);
}

void Striker::stepClockBack()
{
    stepClock(-1);
}

void Striker::reloadBrokenConfiguration()
{
    const auto& site = m_gate.site();
    const auto configuration = os::readFile(site.configFile());
    const auto approvers = os::readFile(site.approversFile());
    const std::array<std::function<void()>, 5> damages{
        [&] { os::writeFile(site.configFile(), configuration.substr(0, configuration.rfind('"'))); },
        [&] { os::writeFile(site.configFile(), configuration + "fail_open = true\n"); },
        [&] { os::writeFile(site.configFile(), configuration + "[agents.late]\ntargets = [\"nowhere\"]\n"); },
        [&] { os::writeFile(site.approversFile(), approvers + "bob ssh-ed25519 AAAA\n"); },
        [&] { std::filesystem::remove(site.configFile()); }};
    m_dice.anyOf(damages)();
    provoke("Keeping the previous configuration", [this] { m_gate.reload(); });
    awaitCommit();

    os::writeFile(site.configFile(), configuration);
    os::writeFile(site.approversFile(), approvers);
    provoke("Reloaded the configuration", [this] { m_gate.reload(); });
}

void Striker::killGate()
{
    m_gate.kill();
    ++m_kills;
}

void Striker::catchCommit(Moment moment)
{
    m_rig.trap.arm(moment);
    awaitWhileGateRuns("a commit to catch", [this] { return m_rig.trap.hasCaught(); });
}

void Striker::catchCommit()
{
    catchCommit(m_dice.oneIn(2) ? Moment::Before : Moment::After);
}

void Striker::hinderWrites(Disk disk, int count)
{
    Panel& panel = m_gate.panel();
    const auto enough = panel.hinderedWrites + static_cast<std::uint64_t>(count);
    panel.disk = disk;
    awaitWhileGateRuns("the gate to write", [&] { return panel.hinderedWrites >= enough; });
}

void Striker::stepClock(int sign)
{
    // Within the lifetime of receipts, past it, and past that of requests.
    constexpr std::array<std::chrono::seconds, 3> steps{30min, 2h, 72h};
    const auto step = m_dice.anyOf(steps);
    m_gate.panel().clockOffsetSeconds += sign * step.count();
    awaitWhileGateRuns("a request with the new time", [&] {
        const auto created = m_diary.with([](const Testimony& testimony) { return testimony.lastCreated; });
        return std::chrono::abs(created - m_gate.now()) < step / 2;
    });
}

std::string Striker::provoke(const std::string& words, const std::function<void()>& cause)
{
    const auto offset = m_gate.logSize();
    cause();
    std::string rest;
    awaitWhileGateRuns("the gate to log: " + words, [&] {
        const auto log = m_gate.logFrom(offset);
        const auto start = log.find(words);
        rest = start == std::string::npos ? "" : log.substr(start + words.size());
        return rest.find('\n') != std::string::npos;
    });
    return rest.substr(0, rest.find('\n'));
}

Postmaster Striker::awaitTwin(const std::function<void()>& cause)
{
    return m_rig.twins.emplace_back(provoke("The twin is ready in ", cause));
}

Postmaster Striker::switchTwinOn()
{
    m_gate.configure(true);
    return awaitTwin([this] { m_gate.reload(); });
}

void Striker::awaitCommit()
{
    const auto commits = [this] {
        return m_diary.with([](const Testimony& testimony) { return testimony.heldCommits; });
    };
    awaitWhileGateRuns("an approved change to commit", [&, before = commits()] { return commits() > before; });
}

void Striker::awaitWhileGateRuns(const std::string& what, const std::function<bool()>& condition)
{
    await(what, [&] {
        if (const auto status = m_gate.exitStatus()) {
            throw std::runtime_error(fmt::format("the gate exited with {} before {}", *status, what));
        }
        return condition();
    });
}

} // namespace countersign::faults
