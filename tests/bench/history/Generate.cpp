#include "Generate.h"

#include "ledger/Ledger.h"
#include "model/Encoding.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <future>
#include <random>

namespace countersign::bench {
namespace {

using model::RequestState;
using model::StatementClass;

class Activity {
public:
    /// Of a hundred happenings, 60 are writes, 28 batches of reads, 5 requests, 4 refusals and 3 failed logins.
    std::vector<ledger::Event> next(os::Time time)
    {
        m_agent = fmt::format("agent-{}", below(8));
        m_target = below(4) == 0 ? "billing" : "app";
        m_table = fmt::format("{}_{}", std::array{"orders", "notes", "teams", "invoices"}.at(below(4)), below(50));
        const auto roll = below(100);
        if (roll < 60) {
            return {ledger::WritePassed{{m_agent, "psql"}, m_target, {insertion()}}};
        }
        if (roll < 88) {
            return {reads(time)};
        }
        if (roll < 93) {
            return request(time);
        }
        if (roll < 97) {
            return {ledger::StatementRefused{{m_agent, "psql"}, m_target, {deletion()}}};
        }
        return {ledger::LoginFailed{m_agent, fmt::format("192.0.2.{}", below(256)), "wrong password"}};
    }

private:
    std::size_t below(std::size_t limit) { return m_random() % limit; }

    model::Statement insertion()
    {
        return {.sql = fmt::format("insert into {} (id, reference, body) values ($1, $2, $3)", m_table),
                .parameters = {std::to_string(below(1'000'000)), fmt::format("ref{:08x}", m_random()),
                               below(20'000) == 0 ? "an aardvark" : "nothing unusual"},
                .objects = {"public." + m_table},
                .statementClass = StatementClass::Write};
    }

    model::Statement deletion()
    {
        return {.sql = fmt::format("delete from {} where id = {}", m_table, below(1'000'000)),
                .objects = {"public." + m_table},
                .statementClass = StatementClass::Destructive};
    }

    ledger::ReadsCounted reads(os::Time time)
    {
        return {m_agent,
                m_target,
                time,
                {{fmt::format("select * from {} where id = ?", m_table), static_cast<std::int64_t>(below(500)) + 2},
                 {fmt::format("select count(*) from {}", m_table), 1}}};
    }

    std::vector<ledger::Event> request(os::Time time)
    {
        const auto id = fmt::format("{:08x}{:08x}", m_random(), m_random());
        const auto statement = deletion();
        const auto verdict = below(10) == 0 ? model::Verdict::Violated : model::Verdict::Holds;
        const auto document = model::encode(model::Request{.id = id,
                                                           .agent = {m_agent},
                                                           .target = {m_target},
                                                           .statementClass = statement.statementClass,
                                                           .statements = {statement}});
        const model::Decision decision{.kind = model::DecisionKind::Approve, .request = id, .reason = "Expected"};
        const model::AcceptedReceipt accepted{fmt::format("approver-{}", below(3)),
                                              std::string(80, 'k'),
                                              {model::encode(decision), std::string(300, 's')}};
        return {ledger::RequestOpened{id, statement.statementClass, time, time, m_agent, m_target, "production",
                                      statement.sql},
                ledger::RequestReviewed{id, verdict, document},
                ledger::DecisionAccepted{id, accepted, RequestState::Approved}, ledger::RunStarted{id},
                ledger::RequestClosed{id, {below(20) == 0 ? RequestState::Failed : RequestState::Succeeded}}};
    }

    std::mt19937 m_random;
    std::string m_agent;
    std::string m_target;
    std::string m_table;
};

} // namespace

void generateLedger(const std::filesystem::path& file, std::int64_t entries)
{
    constexpr std::chrono::seconds year = std::chrono::days(365);
    constexpr std::int64_t batch = 10'000;
    const os::Time start = os::now() - year - std::chrono::hours(1);
    std::int64_t written = 0;
    const auto clock = [&] { return start + year * written / entries; };
    ledger::Ledger ledger(file, clock);
    Activity activity;
    while (written < entries) {
        std::vector<ledger::Event> events;
        while (std::ssize(events) < std::min(batch, entries - written)) {
            std::ranges::move(activity.next(clock()), std::back_inserter(events));
        }
        std::vector<std::future<ledger::Failure>> results;
        for (auto& event : events) {
            const auto result = std::make_shared<std::promise<ledger::Failure>>();
            results.push_back(result->get_future());
            ledger.append(std::move(event), [result](const ledger::Failure& failure) { result->set_value(failure); });
            ++written;
        }
        for (auto& result : results) {
            if (const auto failure = result.get()) {
                throw ledger::LedgerError(*failure);
            }
        }
    }
}

} // namespace countersign::bench
