#include "ledger/Format.h"
#include "model/GapJson.h"

#include <fmt/format.h>

#include <array>

namespace countersign::ledger {

namespace {

using model::Json;

/// In the order of Event's alternatives.
constexpr std::array<std::string_view, std::variant_size_v<Event>> kindNames{
    "gate_started",      "gate_stopped",     "configuration_loaded", "request_opened", "request_reviewed",
    "decision_accepted", "decision_refused", "run_started",          "request_closed", "write_passed",
    "statement_refused", "login_failed",     "act_accepted",         "act_refused",    "rules_changed",
    "schema_drifted",    "gap_opened",       "gap_closed",           "digest_sent",    "read_passed",
    "reads_counted"};
constexpr std::int64_t eventVersion = 1;

template <typename T, typename... Candidates>
constexpr bool isOneOf = (std::is_same_v<T, Candidates> || ...);

template <typename T>
constexpr bool isPartOfBody =
    isOneOf<T, ReadShape, EnrolledApprover, ConfiguredTarget, Setting, SettingChange, Lockout>;

/// A member that stored entries may lack is optional, and is left out while it is empty.
enum class Presence { Required, Optional };

/// Names each member of a body once, for writing and reading alike. The request's id and bytes have columns instead.
template <typename T, typename Visit>
void visitMembers([[maybe_unused]] T& value, [[maybe_unused]] Visit visit)
{
    if constexpr (isOneOf<T, GateStarted>) {
        visit("gate", value.gate);
        visit("version", value.version);
    } else if constexpr (isOneOf<T, EnrolledApprover>) {
        visit("name", value.name);
        visit("public_key", value.publicKey);
    } else if constexpr (isOneOf<T, ConfiguredTarget>) {
        visit("name", value.name);
        visit("mode", value.mode);
        visit("approvals", value.approvals);
        visit("agents", value.agents);
    } else if constexpr (isOneOf<T, ConfigurationLoaded>) {
        visit("approvers", value.approvers);
        visit("targets", value.targets);
        visit("settings", value.settings, Presence::Optional);
        visit("changes", value.changes, Presence::Optional);
    } else if constexpr (isOneOf<T, Setting>) {
        visit("name", value.name);
        visit("value", value.value);
    } else if constexpr (isOneOf<T, SettingChange>) {
        visit("name", value.name);
        visit("before", value.before);
        visit("after", value.after);
    } else if constexpr (isOneOf<T, RequestOpened>) {
        visit("class", value.statementClass);
        visit("created", value.created);
        visit("expires", value.expires);
        visit("agent", value.agent);
        visit("target", value.target);
        visit("environment", value.environment);
        visit("excerpt", value.excerpt);
        visit("unattended", value.isUnattended, Presence::Optional);
    } else if constexpr (isOneOf<T, RequestReviewed>) {
        visit("verdict", value.verdict);
    } else if constexpr (isOneOf<T, DecisionAccepted>) {
        visit("accepted", value.accepted);
        visit("state", value.state);
    } else if constexpr (isOneOf<T, DecisionRefused, ActRefused>) {
        visit("attempt", value.attempt);
        visit("cause", value.cause);
        visit("reason", value.reason);
    } else if constexpr (isOneOf<T, RequestClosed>) {
        visit("outcome", value.outcome);
    } else if constexpr (isOneOf<T, WritePassed, ReadPassed, StatementRefused>) {
        visit("agent", value.agent);
        visit("target", value.target);
        visit("statements", value.statements);
        if constexpr (isOneOf<T, StatementRefused>) {
            visit("reason", value.reason, Presence::Optional);
        } else if constexpr (isOneOf<T, WritePassed>) {
            visit("rules", value.rules, Presence::Optional);
        }
    } else if constexpr (isOneOf<T, ReadShape>) {
        visit("sql", value.sql);
        visit("count", value.count);
    } else if constexpr (isOneOf<T, ReadsCounted>) {
        visit("agent", value.agent);
        visit("target", value.target);
        visit("since", value.since);
        visit("shapes", value.shapes);
    } else if constexpr (isOneOf<T, LoginFailed>) {
        visit("user", value.user);
        visit("address", value.address);
        visit("reason", value.reason);
        visit("lockout", value.lockout, Presence::Optional);
    } else if constexpr (isOneOf<T, Lockout>) {
        visit("since", value.since);
        visit("attempts", value.attempts);
    } else if constexpr (isOneOf<T, ActAccepted>) {
        visit("nonce", value.nonce);
        visit("accepted", value.accepted);
    } else if constexpr (isOneOf<T, RulesChanged>) {
        visit("target", value.target);
        visit("sha256", value.sha256);
        visit("text", value.text);
    } else if constexpr (isOneOf<T, SchemaDrifted>) {
        visit("target", value.target);
        visit("diff", value.diff);
        visit("access", value.access);
    } else if constexpr (isOneOf<T, GapOpened>) {
        visit("gap", value.gap);
    } else if constexpr (isOneOf<T, GapClosed>) {
        visit("id", value.id);
        visit("why", value.why);
        visit("approver", value.approver);
        visit("reason", value.reason);
    } else if constexpr (isOneOf<T, DigestSent>) {
        visit("due", value.due);
        visit("since", value.since);
        visit("until", value.until);
        visit("recipients", value.recipients);
    } else {
        static_assert(isOneOf<T, GateStopped, RunStarted>);
    }
}

template <typename T>
Json writeBody(T& value)
{
    auto json = Json::object();
    visitMembers(value, [&](const char* key, const auto& member, Presence presence = Presence::Required) {
        if (presence == Presence::Required || member != std::remove_cvref_t<decltype(member)>{}) {
            json[key] = member;
        }
    });
    return json;
}

template <typename T>
void readBody(const Json& json, T& value)
{
    visitMembers(value, [&](const char* key, auto& member, Presence presence = Presence::Required) {
        if (presence == Presence::Required || json.contains(key)) {
            model::readMember(json, key, member);
        }
    });
}

/// Anyone can cause these events, so no one may choose their size.
void boundUntrustedText(Event& event)
{
    constexpr std::size_t longestName = 128;
    constexpr std::size_t longestText = 2048;
    const auto cut = [](std::string& text, std::size_t size) { text.resize(std::min(text.size(), size)); };
    if (auto* refused = std::get_if<DecisionRefused>(&event)) {
        cut(refused->request, longestName);
        cut(refused->attempt.decision, longestText);
        cut(refused->attempt.signature, longestText);
        cut(refused->reason, longestText);
    } else if (auto* act = std::get_if<ActRefused>(&event)) {
        cut(act->attempt.decision, longestText);
        cut(act->attempt.signature, longestText);
        cut(act->reason, longestText);
    } else if (auto* failed = std::get_if<LoginFailed>(&event)) {
        cut(failed->user, longestName);
        cut(failed->reason, longestText);
    } else if (auto* statement = std::get_if<StatementRefused>(&event)) {
        cut(statement->reason, longestText);
    }
}

/// What an event that belongs to no request has in that column, so that the column's index finds it too.
std::string subjectOf(const Event& event)
{
    if (const auto* opened = std::get_if<GapOpened>(&event)) {
        return gapSubject(opened->gap.id);
    }
    if (const auto* closed = std::get_if<GapClosed>(&event)) {
        return gapSubject(closed->id);
    }
    if (const auto* act = std::get_if<ActAccepted>(&event)) {
        return "act:" + act->nonce;
    }
    if (const auto* rules = std::get_if<RulesChanged>(&event)) {
        return rulesSubject(rules->target);
    }
    return {};
}

template <std::size_t Index = 0>
Event blankEvent(std::string_view kind)
{
    if constexpr (Index == kindNames.size()) {
        throw model::FormatError("its kind is unknown to this version");
    } else {
        return kind == kindNames[Index] ? Event(std::in_place_index<Index>) : blankEvent<Index + 1>(kind);
    }
}

} // namespace

template <typename T>
    requires isPartOfBody<T>
void to_json(model::Json& json, T value)
{
    json = writeBody(value);
}

template <typename T>
    requires isPartOfBody<T>
void from_json(const model::Json& json, T& value)
{
    readBody(json, value);
}

std::string kindOf(const Event& event)
{
    return std::string(kindNames.at(event.index()));
}

std::string gapSubject(const std::string& id)
{
    return "gap:" + id;
}

std::string rulesSubject(const std::string& target)
{
    return "rules:" + target;
}

Row toRow(os::Time time, Event event)
{
    boundUntrustedText(event);
    Row row{
        .time = model::formatTime(time), .kind = kindOf(event), .version = eventVersion, .request = subjectOf(event)};
    std::visit(
        [&row](auto& typed) {
            row.body = model::dumpJson(writeBody(typed));
            if constexpr (requires { typed.request; }) {
                row.request = std::move(typed.request);
            }
            if constexpr (requires { typed.document; }) {
                row.document = std::move(typed.document);
            }
        },
        event);
    return row;
}

Entry toEntry(Row row)
{
    if (row.version != eventVersion) {
        throw model::NewerFormatError(fmt::format("it is in version {} of its kind", row.version));
    }
    Entry entry{row.sequence, model::fromJson<os::Time>(row.time), blankEvent(row.kind)};
    std::visit(
        [&row](auto& typed) {
            readBody(model::parseJson(row.body), typed);
            if constexpr (requires { typed.request; }) {
                typed.request = std::move(row.request);
            }
            if constexpr (requires { typed.document; }) {
                typed.document = std::move(row.document);
            }
        },
        entry.event);
    return entry;
}

} // namespace countersign::ledger
