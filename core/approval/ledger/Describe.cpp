#include "ledger/Describe.h"

#include "ledger/Configuration.h"
#include "ledger/Format.h"
#include "model/Act.h"
#include "model/Json.h"
#include "model/Text.h"
#include "report/Wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::ledger {

namespace {

using model::EntryDetail;
using model::EntryKind;

constexpr std::size_t longestLineExcerpt = 200;

EntryDetail headed(EntryKind kind, std::string title, std::string_view excerpt = {})
{
    return {
        .line = {.kind = kind, .title = std::move(title), .excerpt = model::abbreviate(excerpt, longestLineExcerpt)}};
}

template <typename Statements>
EntryDetail statementsDetail(EntryKind kind, std::string title, Statements event)
{
    auto detail = headed(kind, std::move(title));
    const auto strictest = std::ranges::max_element(event.statements, {}, &model::Statement::statementClass);
    if (strictest != event.statements.end()) {
        detail.line.excerpt = model::abbreviate(strictest->sql, longestLineExcerpt);
        detail.line.statementClass = strictest->statementClass;
    }
    detail.line.target = event.target;
    detail.line.agent = event.agent.name;
    detail.facts = {{"Application", event.agent.application}};
    detail.statements = std::move(event.statements);
    return detail;
}

EntryDetail detailOf(WritePassed event)
{
    const auto rules = fmt::to_string(fmt::join(event.rules, ", "));
    const auto title = fmt::format("Passed by rule{} {}", event.rules.size() > 1 ? "s" : "", rules);
    return statementsDetail(EntryKind::Write, rules.empty() ? "Write passed" : title, std::move(event));
}

EntryDetail detailOf(ReadPassed event)
{
    return statementsDetail(EntryKind::Read, "Read passed", std::move(event));
}

EntryDetail detailOf(StatementRefused event)
{
    const std::string reason = event.reason;
    auto detail = statementsDetail(EntryKind::Refusal, "Statement refused", std::move(event));
    if (detail.statements.empty()) {
        detail.line.excerpt = model::abbreviate(reason, longestLineExcerpt);
    }
    detail.facts.push_back({"Reason", reason});
    return detail;
}

EntryDetail detailOf(const ReadsCounted& event)
{
    std::int64_t total = 0;
    std::string table;
    for (const auto& shape : event.shapes) {
        total += shape.count;
        table += fmt::format("{:>7} × {}\n", shape.count, shape.sql.empty() ? "(other shapes)" : shape.sql);
    }
    auto detail = headed(EntryKind::Read, report::quantity(total, "read"),
                         event.shapes.empty() ? std::string_view() : event.shapes.front().sql);
    detail.line.target = event.target;
    detail.line.agent = event.agent;
    detail.line.statementClass = model::StatementClass::Read;
    detail.facts = {{"Counted since", model::formatTime(event.since)}};
    detail.text = std::move(table);
    return detail;
}

EntryDetail detailOf(const DecisionRefused& event)
{
    auto detail = headed(EntryKind::Refusal, "Decision refused", event.reason);
    detail.facts = {{"Request", event.request}, {"Cause", event.cause}, {"Reason", event.reason}};
    detail.text = event.attempt.decision;
    return detail;
}

EntryDetail detailOf(const ActRefused& event)
{
    auto detail = headed(EntryKind::Refusal, "Act refused", event.reason);
    detail.facts = {{"Cause", event.cause}, {"Reason", event.reason}};
    detail.text = event.attempt.decision;
    return detail;
}

EntryDetail detailOf(const LoginFailed& event)
{
    auto detail = headed(EntryKind::FailedLogin, "Login failed", event.reason);
    detail.line.agent = event.user;
    detail.facts = {{"Address", event.address}, {"Reason", event.reason}};
    if (const auto& lockout = event.lockout) {
        detail.line.title = report::quantity(lockout->attempts, "login") + " locked out";
        detail.facts.push_back({"Counted since", model::formatTime(lockout->since)});
    }
    return detail;
}

EntryDetail detailOf(const ConfigurationLoaded& event)
{
    auto detail =
        headed(EntryKind::Configuration, "Configuration loaded",
               fmt::format("Targets: {}. Approvers' keys: {}.", event.targets.size(), event.approvers.size()));
    if (event.changes && !event.changes->empty()) {
        std::vector<std::string> changes;
        for (const auto& change : *event.changes) {
            changes.push_back(inWords(change));
        }
        detail = headed(EntryKind::Configuration, "Configuration changed", fmt::to_string(fmt::join(changes, "; ")));
        for (auto& change : changes) {
            detail.facts.push_back({"Changed", std::move(change)});
        }
    }
    for (const auto& setting : event.settings) {
        detail.text += fmt::format("{} = {}\n", setting.name, setting.value);
    }
    for (const auto& target : event.targets) {
        detail.facts.push_back(
            {"Target", fmt::format("{}: mode {}; approvals {}; agents {}", target.name, nameOf(target.mode),
                                   target.approvals, fmt::join(target.agents, ", "))});
    }
    for (const auto& approver : event.approvers) {
        detail.facts.push_back({"Approver", approver.name + ": " + approver.publicKey});
    }
    return detail;
}

EntryDetail detailOf(const ActAccepted& event)
{
    auto detail = headed(EntryKind::Act, "Unreadable act");
    try {
        const auto act = model::decodeAct(event.accepted.receipt.decision);
        detail = headed(EntryKind::Act, report::nameAsWords(model::kindOf(act.deed)), act.reason);
        detail.facts = {{"Reason", act.reason}};
        std::visit(
            [&line = detail.line](const auto& deed) {
                if constexpr (requires { deed.target; }) {
                    line.target = deed.target;
                }
                if constexpr (requires { deed.agent; }) {
                    line.agent = deed.agent;
                }
            },
            act.deed);
    } catch (const model::FormatError& error) {
        detail.facts = {{"Fault", error.what()}};
    }
    detail.line.approvers = {event.accepted.approver};
    detail.text = event.accepted.receipt.decision;
    detail.receipt = event.accepted;
    return detail;
}

EntryDetail detailOf(const RulesChanged& event)
{
    auto detail = headed(EntryKind::Rules, "Rules changed");
    detail.line.target = event.target;
    detail.facts = {{"SHA-256", event.sha256}};
    detail.text = event.text;
    return detail;
}

EntryDetail detailOf(const SchemaDrifted& event)
{
    auto detail = headed(EntryKind::Drift, "Schema changed around the gate", event.access.summary);
    detail.line.target = event.target;
    detail.line.verdict = event.access.verdict;
    detail.text = event.diff;
    detail.access = event.access;
    return detail;
}

EntryDetail detailOf(const GapOpened& event)
{
    const auto& gap = event.gap;
    if (gap.kind == model::GapKind::Question) {
        auto asked = headed(EntryKind::Gap, "Question asked", gap.finding.message);
        asked.line.target = gap.target;
        asked.line.agent = gap.agent;
        asked.facts = {{"Gap", gap.id}};
        asked.text = gap.finding.message;
        return asked;
    }
    auto detail = headed(EntryKind::Gap, gap.count > 1 ? "Gap seen again" : "Gap opened", gap.finding.message);
    detail.line.target = gap.target;
    detail.facts = {{"Gap", gap.id}, {"Finding", gap.finding.message}, {"Request", gap.request}};
    detail.text = gap.diff;
    return detail;
}

EntryDetail detailOf(const GapClosed& event)
{
    const bool isAnswer = event.why == model::GapClosure::Answered;
    auto detail =
        headed(EntryKind::Gap, fmt::format("{} {}", isAnswer ? "Question" : "Gap", nameOf(event.why)), event.reason);
    if (!event.approver.empty()) {
        detail.line.approvers = {event.approver};
    }
    detail.facts = {{"Gap", event.id}, {isAnswer ? "Answer" : "Reason", event.reason}};
    return detail;
}

/// The gate's own events are flat, and are shown member by member as they are stored.
EntryDetail storedDetail(const Entry& entry)
{
    const Row row = toRow(entry.time, entry.event);
    auto detail = headed(EntryKind::Gate, report::nameAsWords(row.kind));
    const auto body = model::parseJson(row.body);
    for (const auto& [key, value] : body.items()) {
        detail.facts.push_back(
            {report::nameAsWords(key), value.is_string() ? value.get<std::string>() : model::dumpJson(value)});
    }
    return detail;
}

} // namespace

const model::RequestId* requestOf(const Event& event)
{
    return std::visit(
        []<typename T>(const T& typed) -> const model::RequestId* {
            if constexpr (requires { typed.request; } && !std::is_same_v<T, DecisionRefused>) {
                return &typed.request;
            } else {
                return nullptr;
            }
        },
        event);
}

model::EntryDetail describe(Entry entry)
{
    auto detail = std::visit(
        [&entry](auto& typed) {
            if constexpr (requires { detailOf(std::move(typed)); }) {
                return detailOf(std::move(typed));
            } else {
                return storedDetail(entry);
            }
        },
        entry.event);
    detail.line.sequence = entry.sequence;
    detail.line.time = entry.time;
    std::erase_if(detail.facts, [](const auto& fact) { return fact.value.empty(); });
    return detail;
}

model::HistoryLine lineOf(const Entry& opening, model::RequestSummary summary)
{
    model::HistoryLine line{.sequence = opening.sequence,
                            .time = opening.time,
                            .kind = EntryKind::Request,
                            .title = "Request",
                            .excerpt = summary.excerpt,
                            .target = summary.target,
                            .agent = summary.agent,
                            .approvers = summary.approvers,
                            .statementClass = summary.statementClass,
                            .verdict = summary.verdict};
    line.request = std::move(summary);
    return line;
}

} // namespace countersign::ledger
