#pragma once

#include "access/rules/RulesFile.h"
#include "drift/Baseline.h"
#include "drift/OwnChanges.h"
#include "drift/RightOfWay.h"
#include "signing/RequestDocument.h"
#include "twin/Twin.h"

#include <condition_variable>
#include <thread>

namespace countersign::drift {

/// What a check of the whole target came to.
struct Report {
    /// What changed around the gate. Empty where the rules, or a change through the gate, called for the check.
    std::string diff;
    /// Its findings are only what has newly broken; the rest are its prior findings.
    model::Access news;
    /// Absent where nothing could be tried.
    std::optional<model::Access> whole;
};

/// Watches one target's schema and rules file from a thread of its own, on which it calls its callbacks. Any thread
/// may use it.
class Sentinel {
public:
    using Reading = std::function<void(postgres::Backend&)>;

    struct Options {
        std::string target;
        std::filesystem::path baselineFile;
        std::string identity;
        /// Runs a job in a read-only transaction on the target.
        std::function<void(const Reading&)> read;
        std::shared_ptr<RightOfWay> rightOfWay;
        /// Called at the start, and for each change.
        std::function<void(access::RulesFile)> rulesRead;
        std::function<void(Report)> checked;
    };

    /// What a reload may change.
    struct Means {
        std::shared_ptr<twin::Twin> twin;
        std::filesystem::path accessRules;
    };

    Sentinel(Options options, Means means);

    void configure(Means means);
    /// Until the schema has first been looked at, whether or not that succeeded.
    void awaitFirstLook(std::chrono::steady_clock::time_point deadline);

    /// Looks now, so that what others have changed is not mixed up with a run that is about to start.
    void hurry();
    /// To be called before the request's first statement is sent.
    void runStarted(const signing::RequestDocument& document);
    void runEnded(const model::RequestId& id);

private:
    using Clock = std::chrono::steady_clock;

    struct Run {
        signing::RequestDocument document;
        bool hasEnded = false;
    };
    using Runs = std::map<model::RequestId, Run>;

    void watch(const std::stop_token& stop);
    void makeRound(const Means& means, bool isHurried, const std::stop_token& stop);
    void look(postgres::Backend& target, bool isHurried);
    [[nodiscard]] bool hasSettled(const std::string& fingerprint);
    [[nodiscard]] bool catchUp(postgres::Backend& target, const Runs& runs);
    void account(const schema::Diff& diff, const OwnChanges& own);
    void check(twin::Twin& twin, const std::stop_token& stop);
    [[nodiscard]] std::optional<model::Access> tryTarget(twin::Twin& twin, bool mayGiveWay,
                                                         const std::stop_token& stop);
    void report(const model::Access& found, bool raises);
    [[nodiscard]] Runs currentRuns();
    [[nodiscard]] static OwnChanges changesOf(const Runs& runs);

    const Options m_options;

    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    Means m_means;
    Runs m_runs;
    bool m_isHurried = true;
    bool m_hasLooked = false;

    // Only its own thread touches these.
    Baseline m_baseline;
    bool m_isUnsaved = false;
    std::optional<access::RulesFile> m_rules;
    std::string m_lastFingerprint;
    std::optional<Clock::time_point> m_movingSince;
    std::optional<Clock::time_point> m_givingWaySince;
    /// After a check that could try nothing.
    Clock::time_point m_nextAttempt;
    /// Drift was reported without what it broke.
    bool m_owesFindings = false;
    std::string m_trouble;

    std::jthread m_thread;
};

} // namespace countersign::drift
