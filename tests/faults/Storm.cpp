#include "faults/Storm.h"

#include "faults/Striker.h"
#include "faults/check/Account.h"
#include "faults/check/Invariants.h"
#include "faults/check/Leftovers.h"
#include "faults/load/Crowd.h"
#include "model/Names.h"
#include "os/Files.h"
#include "os/Random.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace countersign::faults {
namespace {

std::map<std::string, std::size_t> workIn(const History& history)
{
    const Account account(history.ledger);
    std::map<std::string, std::size_t> work{{"ledger entries", history.ledger.size()},
                                            {"passed writes", account.passedWrites.size()},
                                            {"questions", account.questions.size()},
                                            {"receipts replayed", history.testimony.replays},
                                            {"requests", account.stories.size()}};
    for (const auto& [id, story] : account.stories) {
        for (const auto state : story.outcomes) {
            ++work[fmt::format("requests {}", model::nameOf(state))];
        }
        if (story.endedAs(model::RequestState::InDoubt) && !story.marks.empty() &&
            history.commits.contains(*story.marks.begin())) {
            ++work["requests in_doubt whose change was committed"];
        }
    }
    return work;
}

class Storm {
public:
    explicit Storm(std::uint64_t seed)
        : m_seed(seed)
        , m_dice(seed)
    {
    }

    StormReport run(int kills) &&
    {
        try {
            rage(kills);
            windDown();
            judge();
        } catch (const std::exception& error) {
            m_report.findings.push_back(fmt::format("After '{}': {}", m_lastFault, error.what()));
        }
        m_report.tally.kills = m_striker.kills();
        if (!m_report.findings.empty()) {
            keepEvidence();
        }
        // After a storm that ended early, agents would otherwise sit out their patience.
        m_rig.trap.release(Relay::Fate::Cut);
        m_rig.gate.panel().disk = Disk::Sound;
        m_rig.agentRelay.cutAll();
        return std::move(m_report);
    }

private:
    void rage(int kills)
    {
        m_rig.gate.start();
        m_rig.console.start();
        m_crowd.emplace(m_rig, m_dice.split(), m_diary);
        m_striker.awaitCommit();

        const auto faults = Striker::faults();
        std::vector each(faults.begin(), faults.end());
        m_dice.shuffle(each);
        for (const auto& fault : each) {
            inject(fault);
        }
        while (m_striker.kills() < kills) {
            inject(m_dice.byWeight(faults));
        }
    }

    void inject(const Striker::Fault& fault)
    {
        m_lastFault = fault.name;
        m_schedule += fmt::format("At byte {} of gate.log: {}\n", m_rig.gate.logSize(), fault.name);
        (m_striker.*fault.inject)();
        ++m_report.tally.faults[std::string(fault.name)];
        m_striker.awaitCommit();
    }

    void windDown()
    {
        m_lastFault = "the last fault";
        m_crowd.reset();
        note(lasting(leftByAgents, m_rig));
        m_rig.console.kill();
        m_rig.gate.kill();
        note(lasting(leftRunning, m_rig));
        m_rig.gate.start();
        m_rig.gate.stop();
        note(lasting(leftRunning, m_rig));
        note(leftLying(m_rig));
    }

    void note(const Leftovers& found)
    {
        m_history.leftovers.insert(m_history.leftovers.end(), found.begin(), found.end());
    }

    void judge()
    {
        auto target = m_rig.target.connectAsSuperuser();
        m_history.commits = commitsIn(target);
        m_history.executions = executionsIn(m_rig.target.log());
        readLedger(m_rig.gate.site().ledger(), m_history);
        m_history.testimony = m_diary.with([](const Testimony& testimony) { return testimony; });
        m_report.tally.work = workIn(m_history);
        for (const auto& [invariant, what] : violationsIn(m_history)) {
            m_report.findings.push_back(fmt::format("Invariant {}: {}", static_cast<int>(invariant), what));
        }
        // A killed process has no exit status with which a sanitizer could fail it.
        const auto logs = m_rig.gate.logFrom(0) + os::readFile(m_rig.console.logFile());
        for (const char* alarm : {"Sanitizer:", "runtime error:", "The ledger is NOT intact"}) {
            if (const auto start = logs.find(alarm); start != std::string::npos) {
                m_report.findings.push_back("A log says: " + logs.substr(start, logs.find('\n', start) - start));
            }
        }
    }

    void keepEvidence()
    {
        const auto& folder = m_report.evidence = std::filesystem::temp_directory_path() /
                                                 fmt::format("countersign-evidence-{}-{}", m_seed, os::randomHex(4));
        std::filesystem::create_directory(folder);
        m_rig.saveEvidence(folder);
        os::writeFile(folder / "faults.txt", m_schedule);
        os::writeFile(folder / "commits.txt", fmt::format("{}\n", fmt::join(m_history.commits, "\n")));
        os::writeFile(folder / "findings.txt", fmt::format("{}\n", fmt::join(m_report.findings, "\n")));
    }

    std::uint64_t m_seed;
    Dice m_dice;
    Rig m_rig;
    Diary m_diary;
    Striker m_striker{m_rig, m_dice.split(), m_diary};
    std::optional<Crowd> m_crowd;
    std::string_view m_lastFault = "the start";
    std::string m_schedule;
    History m_history;
    StormReport m_report;
};

} // namespace

void Tally::add(const Tally& other)
{
    kills += other.kills;
    for (const auto& [name, count] : other.faults) {
        faults[name] += count;
    }
    for (const auto& [name, count] : other.work) {
        work[name] += count;
    }
}

std::string Tally::text() const
{
    auto lines = fmt::format("{:7}  SIGKILLs of the gate\n", kills);
    for (const auto* counts : {&faults, &work}) {
        lines += '\n';
        for (const auto& [name, count] : *counts) {
            lines += fmt::format("{:7}  {}\n", count, name);
        }
    }
    return lines;
}

StormReport runStorm(std::uint64_t seed, int kills)
{
    return Storm(seed).run(kills);
}

} // namespace countersign::faults
