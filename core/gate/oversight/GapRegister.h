#pragma once

#include "ledger/Reader.h"
#include "queue/Listeners.h"
#include "queue/Recorder.h"
#include "signing/VerifiedAct.h"

#include <map>
#include <set>

namespace countersign::access {
struct RulesFile;
}

namespace countersign::oversight {

/// The open gaps: one for each target, relation and cause. It belongs to the thread that the executor stands for.
/// A change shows at once, and is written to the ledger until the ledger takes it.
class GapRegister {
public:
    /// It must not change the register.
    using Listener = std::function<void(std::size_t open)>;

    /// Takes up the gaps that an earlier gate left open, but for those that it had accepted an act to close, or throws
    /// ledger::LedgerError.
    GapRegister(ledger::Ledger& ledger, os::Executor executor, os::Clock clock = os::now);

    /// Opens a gap for each of a held request's findings of that kind, whatever its verdict.
    void noteReview(const std::string& target, const model::RequestId& request, const model::Access& access);
    /// Opens a gap for each leak, lockout and gap among `access.findings`: what a change around the gate broke.
    void noteDrift(const std::string& target, const std::string& diff, const model::Access& access);
    /// Takes a check of the whole target, and closes the faults that it tried and no longer finds.
    void noteCheck(const std::string& target, const model::Access& access);
    /// Closes the gaps that the rules cover. To be told at the start and whenever the file may have changed; telling
    /// it the same again is cheap. `approver` is whoever saved the rules by a signed act.
    void noteRules(const std::string& target, const access::RulesFile& file, const std::string& approver = {});

    [[nodiscard]] bool isOpen(const std::string& id) const;
    /// Takes an admitted DismissGap. False if that gap is not open.
    bool dismiss(const signing::VerifiedAct& act);

    /// Opens a gap for the agent's question, unless it has the same one open. Gives nothing if it already has
    /// `mostOpen` others, on all targets together.
    std::optional<model::Gap> ask(const std::string& target, const std::string& agent, const std::string& question,
                                  std::size_t mostOpen);
    /// Says later whether the ledger has taken the gap's last change.
    void whenRecorded(const std::string& id, std::function<void(bool isRecorded)> done);
    [[nodiscard]] bool isOpenQuestion(const std::string& id) const;
    /// Takes an admitted AnswerQuestion.
    void answer(const signing::VerifiedAct& act);
    /// A question that is open, or whose end the ledger does not have yet. Of any other, the ledger tells.
    [[nodiscard]] std::optional<ledger::GapRecord> question(const std::string& id) const;

    /// The one last seen first.
    [[nodiscard]] std::vector<model::Gap> gaps() const;

    /// The listener hears of each change, for as long as the result is kept.
    [[nodiscard]] std::shared_ptr<void> listen(Listener listener);

    /// Writes again what the ledger could not take. To be called a few times a second.
    void tick();

private:
    /// What a target's rules file said when it was last read.
    struct Coverage {
        std::string sha256;
        bool isSound = false;
        std::set<std::string> relations;

        [[nodiscard]] bool covers(const model::Finding& finding) const;
    };

    /// A gap's events that are on their way to the ledger, and who waits for the last of them.
    struct UnderWay {
        std::size_t events = 0;
        std::vector<std::function<void(bool isRecorded)>> waiting;
    };

    void note(const model::Gap& sighting, const model::Access& access);
    [[nodiscard]] bool awaitsRule(const model::Gap& gap) const;
    void open(model::Gap gap);
    bool closeIf(const std::function<bool(const model::Gap&)>& isClosed, const ledger::GapClosed& closure);
    /// False unless the act dismisses or answers a gap that is open.
    bool closeBy(const model::Act& act, const std::string& approver);
    void record(const std::string& id, ledger::Event event);
    void announce() const;

    os::Clock m_clock;
    /// The one last seen last.
    std::vector<model::Gap> m_gaps;
    std::map<std::string, Coverage> m_coverage;
    /// For each gap, its last event if the ledger could not take that.
    std::map<std::string, ledger::Event> m_unrecorded;
    /// By gap.
    std::map<std::string, UnderWay> m_underWay;
    /// The questions that have ended, until the ledger has that.
    std::map<std::string, ledger::GapRecord> m_ending;
    queue::Listeners<std::size_t> m_listeners;
    queue::Recorder m_recorder;
};

} // namespace countersign::oversight
