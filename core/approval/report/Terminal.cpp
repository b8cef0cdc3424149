#include "report/Terminal.h"

#include "model/Encoding.h"
#include "model/Names.h"
#include "model/Timestamp.h"
#include "report/AccessPage.h"
#include "report/AccessWording.h"
#include "report/Headline.h"
#include "report/ImpactPage.h"
#include "report/Manner.h"
#include "report/MigrationRecord.h"
#include "report/Remarks.h"
#include "report/Visible.h"
#include "report/Wording.h"

#include <fmt/core.h>

namespace countersign::report {
namespace {

constexpr std::string_view detailIndent = "      ";
constexpr std::size_t linesOnScreen = 40;

std::string visibleList(const std::vector<std::string>& items, std::string_view separator = ", ")
{
    std::string list;
    for (const std::string& item : items) {
        list.append(list.empty() ? "" : separator).append(visible(item));
    }
    return list;
}

void drawHeadline(Page& page, const model::Request& request)
{
    const bool isRisky =
        request.statementClass >= model::StatementClass::Opaque || toneOf(request.evidence.access) == Tone::Risk;
    page.heading(headline(request), isRisky ? Tone::Risk : Tone::Strong);
    for (const Remark& alert : alerts(request)) {
        page.line("  ! " + alert.text, alert.tone);
    }
}

void drawPlace(Page& page, const model::Request& request)
{
    const model::Target& target = request.target;
    const std::string environment = target.environment.empty() ? "" : " (" + visible(target.environment) + ')';
    const std::string project = target.project.empty() ? "" : "  project " + visible(target.project);
    page.line(fmt::format("{}{}{}  {}  as {}  search path {}", visible(target.name), environment, project,
                          addressText(target), visible(target.role),
                          target.searchPath.empty() ? "empty" : visibleList(target.searchPath)),
              Tone::Strong);
    const std::string& application = request.agent.application;
    page.line(fmt::format("Request {} from {}{} at {}", visible(request.id), visible(request.agent.name),
                          application.empty() ? "" : " (" + visibleExcerpt(application, 64) + ')',
                          model::formatTime(request.created)));
}

void drawSql(Page& page, std::size_t index, std::string_view sql, const std::vector<model::Value>& parameters)
{
    page.quotation(std::to_string(index + 1), visibleBlock(sql));
    for (std::size_t parameter = 0; parameter < parameters.size(); ++parameter) {
        page.wrappedLine(fmt::format("{}${} = {}", detailIndent, parameter + 1, valueText(parameters[parameter])));
    }
}

void drawStatements(Page& page, const model::Request& request)
{
    for (std::size_t index = 0; index < request.statements.size(); ++index) {
        const model::Statement& statement = request.statements[index];
        page.line();
        const auto record = migrationRecordAt(request.statements, index);
        drawSql(page, index, record ? record->sql : statement.sql, statement.parameters);
        if (record) {
            page.line(fmt::format("{}{}", detailIndent, record->note));
        }
        if (statement.isBookkeeping) {
            page.line(fmt::format("{}{}", detailIndent, bookkeepingNote), Tone::Doubt);
        }
        if (!statement.resolvedSql.empty()) {
            page.line(fmt::format("{}which runs", detailIndent));
            page.quotation("", visibleBlock(statement.resolvedSql));
        }
        page.line(fmt::format("{}{}{}{}", detailIndent, model::nameOf(statement.statementClass),
                              statement.reasons.empty() ? "" : ": ", visibleList(statement.reasons, "; ")));
        if (!statement.objects.empty()) {
            page.line(fmt::format("{}objects: {}", detailIndent, visibleList(statement.objects)));
        }
    }
}

void drawTransaction(Page& page, const model::OpenTransaction& transaction)
{
    page.heading("Inside an open transaction");
    if (transaction.statements.empty() && transaction.omitted == 0) {
        page.line("  It has written nothing so far.");
    }
    for (std::size_t index = 0; index < transaction.statements.size(); ++index) {
        const model::EarlierStatement& earlier = transaction.statements[index];
        drawSql(page, index, earlier.sql, earlier.parameters);
        page.line(fmt::format("{}already run: {}", detailIndent, visible(earlier.result)));
    }
    if (transaction.omitted > 0) {
        page.line("  and " + quantity(static_cast<std::int64_t>(transaction.omitted), "more write"), Tone::Doubt);
    }
}

void drawSettings(Page& page, const model::Request& request)
{
    std::vector<std::string> settings;
    settings.reserve(request.settings.size());
    for (const auto& [name, value] : request.settings) {
        settings.push_back(fmt::format("{}={}", name, value));
    }
    if (!settings.empty()) {
        page.heading("Settings");
        page.line("  " + visibleList(settings, "; "));
    }
}

void drawReview(Page& page, const model::Request& request)
{
    drawPlace(page, request);
    drawHeadline(page, request);
    drawStatements(page, request);
    drawClaims(page, request.claims);
    if (request.transaction) {
        drawTransaction(page, *request.transaction);
    }
    drawSettings(page, request);
    drawImpact(page, request);
    drawAccess(page, request.evidence.access);

    // A terminal shows the end of a long text, so length alone must not carry the worst fact out of sight.
    if (page.height() > linesOnScreen) {
        page.line();
        drawVerdict(page, request.evidence.access);
        drawHeadline(page, request);
    }
}

void drawDecision(Page& page, const model::AcceptedReceipt& accepted)
{
    const model::Decision decision = model::decodeDecision(accepted.receipt.decision);
    const bool isApproval = decision.kind == model::DecisionKind::Approve;
    std::string text = fmt::format("  {} by {} at {}", isApproval ? "Approved" : "Rejected", visible(accepted.approver),
                                   model::formatTime(decision.time));
    if (isApproval) {
        text += decision.maxRows ? ", for at most " + quantity(*decision.maxRows, "row") : ", with no row cap";
    }
    page.line(text + (decision.reason.empty() ? "" : ": " + visible(decision.reason)));
}

std::string standing(const model::RequestSummary& summary, os::Time now)
{
    const std::string state = stateText(summary.state);
    return model::isUndecided(summary.state) ? state + ", " + timeLeft(summary.expires, now) : state;
}

} // namespace

std::string renderReview(const model::Request& request, TerminalStyle style)
{
    Page page(style);
    drawReview(page, request);
    return page.text();
}

std::string renderAccess(const model::Access& access, TerminalStyle style)
{
    Page page(style);
    drawAccess(page, access);
    if (page.height() > linesOnScreen) {
        page.line();
        drawVerdict(page, access);
    }
    // A heading stands behind an empty line.
    return page.text().substr(1);
}

std::string renderRecord(const model::RequestRecord& record, os::Time now, TerminalStyle style)
{
    const model::RequestSummary& summary = record.summary;
    Page page(style);
    model::Request request;
    if (record.document) {
        request = model::decodeRequest(*record.document);
        drawReview(page, request);
    } else {
        page.line(fmt::format("Request {} from {} on {} has no finished review. It begins:", visible(summary.id),
                              visible(summary.agent), visible(summary.target)));
        page.quotation("", visibleBlock(summary.excerpt));
    }
    page.heading(standing(summary, now));
    if (model::isUndecided(summary.state) && !summary.isAwaited) {
        page.line(fmt::format("  {}", whatApprovingDoes(request)));
    }
    for (const model::AcceptedReceipt& accepted : record.receipts) {
        drawDecision(page, accepted);
    }
    if (record.outcome) {
        if (!record.outcome->detail.empty()) {
            page.quotation("", visibleBlock(record.outcome->detail));
        }
        for (const std::string& line : realAndPredicted(*record.outcome, request.evidence.impact)) {
            page.line("  " + line);
        }
    }
    return page.text();
}

std::string renderList(const std::vector<model::RequestSummary>& requests, os::Time now)
{
    std::vector<TableRow> table{{"ID", "CREATED", "STATE", "CLASS", "TARGET", "AGENT", "STATEMENT"}};
    for (const model::RequestSummary& summary : requests) {
        table.push_back({visible(summary.id), model::formatTime(summary.created), standing(summary, now),
                         std::string(model::nameOf(summary.statementClass)), visible(summary.target),
                         visible(summary.agent), title(summary)});
    }
    Page page({});
    page.table(table, "");
    return page.text();
}

} // namespace countersign::report
