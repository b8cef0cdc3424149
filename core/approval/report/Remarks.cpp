#include "report/Remarks.h"

#include "model/Names.h"
#include "report/Cost.h"
#include "report/Deed.h"
#include "report/Manner.h"
#include "report/Visible.h"
#include "report/Wording.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::report {
namespace {

using model::CautionKind;

constexpr std::size_t longestAlert = 300;

std::string atStatement(std::size_t index)
{
    return "statement " + number(static_cast<std::int64_t>(index) + 1);
}

Remark cautionRemark(CautionKind kind, std::string text)
{
    switch (kind) {
    case CautionKind::Irreversible:
        return {"no undo", std::move(text), Tone::Risk};
    case CautionKind::BeyondDatabase:
        return {"reach", std::move(text), Tone::Doubt};
    case CautionKind::QueuesBehind:
        return {"queues", std::move(text), Tone::Doubt};
    case CautionKind::SaferForm:
        break;
    }
    return {"safer form", std::move(text)};
}

Remark failureAlert(const model::RehearsalFailure& failure, const model::Request& request)
{
    return {"fails",
            fmt::format("{} fails on the twin: {} (SQLSTATE {})",
                        request.statements.size() > 1 ? "Its " + atStatement(failure.statement) : "It",
                        visibleExcerpt(failure.message, longestAlert), visibleExcerpt(failure.sqlState, 8)),
            Tone::Risk};
}

/// The first caution of the kind stands for the rest.
void addCautionAlert(std::vector<Remark>& remarks, const std::vector<model::Caution>& cautions, CautionKind kind)
{
    const auto first = std::ranges::find(cautions, kind, &model::Caution::kind);
    if (first == cautions.end()) {
        return;
    }
    const auto others = std::ranges::count(cautions, kind, &model::Caution::kind) - 1;
    remarks.push_back(cautionRemark(kind, visibleExcerpt(first->message, longestAlert) +
                                              (others > 0 ? fmt::format(" Cost lists {} more like it.", others) : "")));
}

void addWork(std::vector<Remark>& remarks, const model::Impact& impact)
{
    for (const model::Work& work : impact.work) {
        const Tone tone = work.kind == model::WorkKind::Rewrite ? Tone::Doubt : Tone::Plain;
        std::string label(model::nameOf(work.kind));
        std::ranges::replace(label, '_', ' ');
        remarks.push_back({label, visible(work.relation) + ": " + estimatesText(work),
                           stallsOthers(work, impact) ? Tone::Risk : tone});
    }
    for (const std::string& relation : impact.rewrites) {
        const auto isItsRewrite = [&](const model::Work& work) {
            return work.kind == model::WorkKind::Rewrite && work.relation == relation;
        };
        if (std::ranges::none_of(impact.work, isItsRewrite)) {
            remarks.push_back({"rewrite", visible(relation), Tone::Doubt});
        }
    }
}

/// What opaque code does on the twin, which has no rows, is no promise of what it does on the target.
bool runsOpaqueCode(const model::Request& request)
{
    return std::ranges::count(request.statements, model::StatementClass::Opaque, &model::Statement::statementClass) > 0;
}

std::string_view lockText(Blocking blocking, const model::Request& request)
{
    if (blocking != Blocking::Nothing || !runsOpaqueCode(request)) {
        return blockingText(blocking);
    }
    return request.evidence.impact.isRehearsed ? "blocked nobody on the empty twin, but the real run may"
                                               : "this lock blocks nobody, but the real run may take a stronger one";
}

void addLocks(std::vector<Remark>& remarks, const model::Request& request)
{
    std::vector<model::Lock> locks = request.evidence.impact.locks;
    std::ranges::stable_sort(locks, std::greater(), [](const model::Lock& lock) { return blockingOf(lock); });
    for (const model::Lock& lock : locks) {
        const Blocking blocking = blockingOf(lock);
        remarks.push_back(
            {"lock",
             fmt::format("{}: {} ({})", visible(lock.relation), lockText(blocking, request), visible(lock.mode)),
             blocking == Blocking::Nothing && !runsOpaqueCode(request) ? Tone::Plain : Tone::Doubt});
    }
}

const model::RowChange* findRows(const std::vector<model::RowChange>& rows, std::string_view relation,
                                 model::RowAction action)
{
    const auto found = std::ranges::find_if(
        rows, [&](const model::RowChange& change) { return change.relation == relation && change.action == action; });
    return found == rows.end() ? nullptr : &*found;
}

std::string lossText(const model::Discard& discard, const model::Impact& impact)
{
    const model::RowChange* lost = findRows(impact.rows, discard.relation, model::RowAction::Delete);
    std::string text = "loses an unknown number of rows";
    if (lost != nullptr && lost->count && lost->basis != model::Basis::Unknown) {
        text = (lost->basis == model::Basis::Estimated ? "loses about " : "loses ") + quantity(*lost->count, "row");
    }
    return discard.bytes ? text + " and " + sizeText(*discard.bytes) : text;
}

ChangedObject objectOf(const model::SchemaChange& change, const model::Discard* discard, const model::Impact& impact)
{
    const bool isDrop = change.action == model::SchemaAction::Drop;
    std::string consequence = change.isTakenAlong ? "taken along" : "";
    if (discard != nullptr) {
        consequence += (consequence.empty() ? "" : "; ") + lossText(*discard, impact);
    }
    return {std::string(model::nameOf(change.action)), visible(change.kind), visible(change.name), consequence,
            isDrop ? Tone::Risk : Tone::Plain};
}

std::string_view pastTenseOf(model::RowAction action)
{
    if (action == model::RowAction::Insert) {
        return "inserted";
    }
    return action == model::RowAction::Update ? "updated" : "deleted";
}

std::string predictionText(const model::RowChange& real, const model::RowChange* predicted)
{
    if (predicted == nullptr || !predicted->count) {
        return "not predicted";
    }
    const bool agrees = predicted->count == real.count && real.basis == model::Basis::Counted;
    return agrees ? "as predicted" : figure(predicted->count, predicted->basis) + " predicted";
}

} // namespace

std::vector<Remark> alerts(const model::Request& request)
{
    const model::Impact& impact = request.evidence.impact;
    std::vector<Remark> remarks;
    if (impact.failure) {
        remarks.push_back(failureAlert(*impact.failure, request));
    }
    if (request.runsAlone &&
        std::ranges::count(impact.cautions, CautionKind::Irreversible, &model::Caution::kind) == 0) {
        remarks.push_back(cautionRemark(CautionKind::Irreversible, rowCapText(request, std::nullopt)));
    }
    for (const auto kind : {CautionKind::Irreversible, CautionKind::BeyondDatabase, CautionKind::QueuesBehind}) {
        addCautionAlert(remarks, impact.cautions, kind);
    }
    if (!impact.isRehearsed && !impact.failure && mayChangeSchema(request)) {
        remarks.push_back({"unknown",
                           "It was not rehearsed on the twin, so its schema diff, locks and rewrites are unknown.",
                           Tone::Doubt});
    }
    std::ranges::move(mannerRemarks(request), std::back_inserter(remarks));
    return remarks;
}

std::vector<Remark> costRemarks(const model::Request& request)
{
    const model::Impact& impact = request.evidence.impact;
    std::vector<Remark> remarks;
    addWork(remarks, impact);
    for (const model::Caution& caution : impact.cautions) {
        const std::string place = caution.statement.value_or(0) > 0 ? " (" + atStatement(*caution.statement) + ')' : "";
        remarks.push_back(cautionRemark(caution.kind, visible(caution.message) + place));
    }
    addLocks(remarks, request);
    if (impact.failure) {
        remarks.push_back({"unknown",
                           "The rehearsal stopped at " + atStatement(impact.failure->statement) +
                               ". Changes, locks and rewrites from there on are not listed.",
                           Tone::Doubt});
    } else if (!impact.isRehearsed && !remarks.empty()) {
        remarks.push_back({"unknown", "It was not rehearsed, so it may lock and rewrite more.", Tone::Doubt});
    } else if (impact.isRehearsed && runsOpaqueCode(request)) {
        remarks.push_back({"unknown",
                           impact.locks.empty() && impact.work.empty()
                               ? "Nothing was locked or rewritten on the empty twin. The real run may do more."
                               : "These are the locks and the work on the empty twin. The real run may do more.",
                           Tone::Doubt});
    }
    return remarks;
}

std::optional<std::string> schemaCaveat(const model::Request& request)
{
    const model::Impact& impact = request.evidence.impact;
    if (!impact.isRehearsed || impact.failure) {
        return std::nullopt;
    }
    if (runsOpaqueCode(request)) {
        return impact.schemaDiff.empty() ? "No schema changed on the empty twin. The real run may do more."
                                         : "This is what changed on the empty twin. The real run may do more.";
    }
    if (impact.schemaDiff.empty() && mayChangeSchema(request)) {
        return "The diff is empty, but it leaves out passwords, sequence values, statistics and other databases.";
    }
    return std::nullopt;
}

std::vector<ChangedObject> changedObjects(const model::Impact& impact)
{
    std::vector<ChangedObject> objects;
    std::vector<model::SchemaChange> changes = impact.schemaChanges;
    std::ranges::stable_sort(changes, {}, [](const model::SchemaChange& change) {
        return std::pair(change.action != model::SchemaAction::Drop, !change.isTakenAlong);
    });
    for (const model::Discard& discard : impact.discards) {
        const auto drop = std::ranges::find_if(changes, [&](const model::SchemaChange& change) {
            return discard.dropsRelation && dropsRelation(change) && change.name == discard.relation;
        });
        if (drop == changes.end()) {
            objects.push_back({discard.dropsRelation ? "drop" : "truncate", "table", visible(discard.relation),
                               lossText(discard, impact), Tone::Risk});
        } else {
            objects.push_back(objectOf(*drop, &discard, impact));
            changes.erase(drop);
        }
    }
    for (const model::SchemaChange& change : changes) {
        objects.push_back(objectOf(change, nullptr, impact));
    }
    return objects;
}

std::vector<std::string> realAndPredicted(const model::Outcome& outcome, const model::Impact& predicted)
{
    std::vector<std::string> lines;
    for (const model::RowChange& real : outcome.rows) {
        lines.push_back(fmt::format("{}: {} {}, {}", visible(real.relation), figure(real.count, real.basis),
                                    pastTenseOf(real.action),
                                    predictionText(real, findRows(predicted.rows, real.relation, real.action))));
    }
    if (outcome.state != model::RequestState::Succeeded) {
        return lines;
    }
    for (const model::RowChange& change : predicted.rows) {
        if (change.count.value_or(0) > 0 && findRows(outcome.rows, change.relation, change.action) == nullptr) {
            lines.push_back(fmt::format("{}: none recorded as {}, {} predicted", visible(change.relation),
                                        pastTenseOf(change.action), figure(change.count, change.basis)));
        }
    }
    return lines;
}

} // namespace countersign::report
