#pragma once

#include "ledger/Database.h"
#include "ledger/Reader.h"
#include "os/TemporaryDirectory.h"
#include "queue/Queue.h"
#include "signing/Decide.h"

#include <future>
#include <utility>

namespace countersign::test {

/// A client's side of a request.
struct Applicant {
    model::RequestId id;
    bool needsReview = false;
    std::vector<signing::VerifiedReceipt> receipts;
    std::vector<queue::Refusal> refusals;
};

/// A queue on a real ledger, whose clock and executor move only when the test says so.
class Office {
public:
    Office()
    {
        config.targets["app"] = {.name = "app"};
        config.agents["assistant"] = {.name = "assistant", .targets = {"app"}};
        config.agents["other"] = {.name = "other", .targets = {"app"}};
        restart();
    }

    void restart()
    {
        queue.reset();
        m_ledger.reset();
        m_ledger.emplace(ledgerFile(), clock());
        queue.emplace(*m_ledger, "SHA256:gate", executor(), clock());
        reload();
    }

    [[nodiscard]] ledger::Ledger& openLedger() { return *m_ledger; }
    [[nodiscard]] os::Clock clock() const
    {
        return [this] { return now; };
    }

    [[nodiscard]] os::Executor executor()
    {
        return [this](os::Job job) {
            const std::scoped_lock lock(m_mutex);
            m_jobs.push_back(std::move(job));
        };
    }

    void reload()
    {
        queue->configure(config, approvers);
        settle();
    }

    [[nodiscard]] std::filesystem::path ledgerFile() const { return ledger::pathIn(m_folder.path()); }

    /// Waits for what has been appended, and lets the queue hear of it. False if there was nothing.
    bool step()
    {
        const auto written = std::make_shared<std::promise<void>>();
        m_ledger->append(ledger::GateStopped{}, [written](const ledger::Failure&) { written->set_value(); });
        written->get_future().wait();
        std::unique_lock lock(m_mutex);
        const auto jobs = std::exchange(m_jobs, {});
        lock.unlock();
        for (const auto& job : jobs) {
            job();
        }
        return !jobs.empty();
    }

    void settle()
    {
        while (step()) {
        }
    }

    void wait(std::chrono::seconds time)
    {
        now += time;
        queue->tick();
        settle();
    }

    static model::Request draft(std::string value = "8")
    {
        return {.agent = {"assistant", "psql"},
                .target = {.name = "app", .role = "migrator"},
                .statementClass = model::StatementClass::Destructive,
                .statements = {{.sql = "delete from teams\n    where id = $1", .parameters = {std::move(value)}}}};
    }

    Applicant& open(model::Request request = draft())
    {
        auto& client = m_applicants.emplace_back();
        const auto result = queue->open(std::move(request),
                                        {[&client](auto receipt) { client.receipts.push_back(std::move(receipt)); },
                                         [&client](auto refusal) { client.refusals.push_back(std::move(refusal)); }});
        if (const auto* admission = std::get_if<queue::Admission>(&result)) {
            client.id = admission->id;
            client.needsReview = admission->needsReview;
        } else {
            client.refusals.push_back(std::get<queue::Refusal>(result));
        }
        return client;
    }

    void review(const model::RequestId& id, model::Evidence evidence = {})
    {
        if (const auto request = queue->unreviewed(id)) {
            queue->completeReview(queue::documentOf(*request, std::move(evidence)));
        }
    }

    /// Opens a request and completes its review.
    Applicant& hold(model::Request request = draft())
    {
        auto& client = open(std::move(request));
        review(client.id);
        settle();
        return client;
    }

    [[nodiscard]] model::Receipt approval(const model::RequestId& id, const signing::SigningKey& key,
                                          std::optional<std::int64_t> maxRows = {}) const
    {
        return sign(id, key, {model::DecisionKind::Approve, "app", maxRows});
    }

    [[nodiscard]] model::Receipt sign(const model::RequestId& id, const signing::SigningKey& key,
                                      const signing::Choice& choice) const
    {
        return signing::makeReceipt(stored(id).document.value(), choice, now, signing::signerFor(key));
    }

    /// "accepted", or the name of the refusal's cause.
    std::string decide(const model::RequestId& id, const model::Receipt& receipt)
    {
        std::string answer;
        queue->decide(id, receipt, [&answer](const queue::DecisionResult& result) {
            const auto* refusal = std::get_if<signing::Refusal>(&result);
            answer = refusal ? nameOf(refusal->cause) : "accepted";
        });
        settle();
        return answer;
    }

    std::string approve(const model::RequestId& id) { return decide(id, approval(id, alice)); }

    [[nodiscard]] model::RequestRecord stored(const model::RequestId& id) const
    {
        return ledger::Reader(ledgerFile()).record(id).value();
    }

    [[nodiscard]] model::RequestState state(const model::RequestId& id) const { return stored(id).summary.state; }

    /// From now on the ledger fails to write events of that kind.
    void breakLedger(const std::string& kind) const
    {
        ledger::Database(ledgerFile(), ledger::Database::Access::Write)
            .execute("CREATE TRIGGER fault BEFORE INSERT ON entries WHEN new.kind = '" + kind +
                     "' BEGIN SELECT RAISE(ABORT, 'disk is full'); END");
    }

    void mendLedger() const
    {
        ledger::Database(ledgerFile(), ledger::Database::Access::Write).execute("DROP TRIGGER fault");
    }

    os::Time now = os::now();
    signing::SigningKey alice = signing::SigningKey::generate();
    signing::SigningKey bob = signing::SigningKey::generate();
    signing::Approvers approvers{{"alice", alice.publicKey()}, {"bob", bob.publicKey()}};
    config::Config config;

private:
    os::TemporaryDirectory m_folder;
    std::mutex m_mutex;
    std::vector<os::Job> m_jobs;
    std::deque<Applicant> m_applicants;
    std::optional<ledger::Ledger> m_ledger;

public:
    std::optional<queue::Queue> queue;
};

} // namespace countersign::test
