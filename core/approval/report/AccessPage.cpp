#include "report/AccessPage.h"

#include "model/Names.h"
#include "report/AccessWording.h"
#include "report/Matrix.h"
#include "report/Visible.h"
#include "report/Wording.h"

#include <algorithm>
#include <utility>

namespace countersign::report {
namespace {

/// Beyond this, the lines of a change's matrix in which nothing stands out are counted and not listed.
constexpr std::size_t mostQuietLines = 40;

void drawFindings(Page& page, std::string_view heading, const std::vector<model::Finding>& findings)
{
    if (!findings.empty()) {
        page.heading(heading);
    }
    for (const model::Finding& finding : findings) {
        page.line("  " + findingText(finding), toneOf(finding));
        if (finding.witness) {
            page.quotation("", visibleBlock(*finding.witness));
        }
    }
}

void drawSentences(Page& page, std::string_view heading, const std::vector<std::string>& sentences)
{
    if (!sentences.empty()) {
        page.heading(heading);
    }
    for (const std::string& sentence : sentences) {
        page.line("  " + visible(sentence));
    }
}

TableRow matrixRow(const MatrixLine& line, std::size_t operations)
{
    TableRow row{line.relation, line.persona};
    for (std::size_t index = 0; index < operations; ++index) {
        const MatrixEntry& entry = line.entries.at(index);
        const std::string_view mark = entry.hasChanged ? "* " : "";
        row.push_back(std::string(entry.isFaulty ? "! " : mark) + entry.text);
    }
    return row;
}

void drawMatrix(Page& page, const model::Access& access)
{
    if (access.matrix.empty()) {
        return;
    }
    std::vector<MatrixLine> lines = matrixLines(access);
    const bool hasMarks = std::ranges::any_of(lines, &MatrixLine::standsOut);
    const auto isQuiet = [](const MatrixLine& line) { return !line.standsOut(); };
    const bool isTooLong = hasMarks && std::cmp_greater(std::ranges::count_if(lines, isQuiet), mostQuietLines);
    const std::size_t omitted = isTooLong ? std::erase_if(lines, isQuiet) : 0;

    const std::size_t operations = operationCount(lines);
    std::vector<TableRow> table{{"RELATION", "PERSONA", "SELECT", "INSERT", "UPDATE", "DELETE", "EXECUTE"}};
    table.front().resize(2 + operations);
    for (const MatrixLine& line : lines) {
        table.push_back(matrixRow(line, operations));
    }
    page.heading("Who can do what (" + matrixSummary(access.matrix) + ')');
    page.table(table);
    if (omitted > 0) {
        page.line("  and " + quantity(static_cast<std::int64_t>(omitted), "more line") + " without change or fault");
    }
    if (hasMarks) {
        page.line("  * changes (before → after)   ! breaks a rule");
    }
}

void drawOffers(Page& page, const std::vector<model::RuleOffer>& offers)
{
    for (const model::RuleOffer& offer : offers) {
        page.heading("Offered rule for " + visible(offer.relation));
        page.line("  " + std::string(provenanceText(offer.source)), Tone::Doubt);
        page.quotation("", visibleBlock(offer.text));
    }
}

} // namespace

void drawAccess(Page& page, const model::Access& access)
{
    page.heading(verdictText(access), toneOf(access));
    drawSentences(page, "Seen where there is no rule", access.observations);
    drawFindings(page, "Findings", faultsAndGapsAmong(access.findings));
    drawFindings(page, "Advice", adviceAmong(access.findings));
    drawFindings(page, "Already on the target, and no part of the verdict", access.priorFindings);
    drawMatrix(page, access);
    drawOffers(page, access.offers);
    drawSentences(page, "What was tried", access.tried);
}

void drawVerdict(Page& page, const model::Access& access)
{
    page.line(verdictText(access), toneOf(access));
    if (const std::optional<Remark> worst = worstFinding(access)) {
        page.line("  " + worst->label + ": " + worst->text, worst->tone);
    }
}

void drawClaims(Page& page, const model::Claims& claims)
{
    if (!claims.reason.empty()) {
        page.heading("The agent's reason (its own claim, unverified)");
        page.quotation("", visibleBlock(claims.reason));
    }
    if (!claims.rules.empty()) {
        page.heading("The agent's rules (its own claim, unverified)");
        page.quotation("", visibleBlock(claims.rules));
    }
}

} // namespace countersign::report
