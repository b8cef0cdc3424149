#include "report/DigestText.h"

#include "model/Names.h"
#include "model/Text.h"
#include "model/Timestamp.h"
#include "report/Page.h"
#include "report/Visible.h"
#include "report/Wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

namespace countersign::report {
namespace {

/// How much a digest tells.
struct DigestDepth {
    bool hasStatements = true;
    std::size_t mostItems = SIZE_MAX;
    std::size_t longestText = SIZE_MAX;
};

constexpr DigestDepth mailDepth{.hasStatements = false, .mostItems = 50, .longestText = 500};

template <typename Item>
void writeDigestItems(Page& page, const std::vector<Item>& items, const DigestDepth& depth,
                      void (*write)(Page&, const Item&, const DigestDepth&))
{
    const std::size_t shown = std::min(items.size(), depth.mostItems);
    for (std::size_t index = 0; index < shown; ++index) {
        write(page, items[index], depth);
    }
    if (shown < items.size()) {
        page.line(fmt::format("  and {} more", items.size() - shown));
    }
}

void writeDigestFinding(Page& page, const model::Finding& finding, const DigestDepth& depth)
{
    std::string text = findingText(finding);
    // A finding may repeat an error of PostgreSQL's, which puts a statement's values in double quotes.
    if (const std::size_t quote = text.find('"'); !depth.hasStatements && quote != std::string::npos) {
        text.replace(quote, std::string::npos, "…");
    }
    page.quotation("", model::abbreviate(text, depth.longestText),
                   finding.kind == model::FindingKind::Gap ? Tone::Doubt : Tone::Risk);
}

void writeDigestGap(Page& page, const model::Gap& gap, const DigestDepth& depth)
{
    if (gap.kind == model::GapKind::Question) {
        page.line(
            fmt::format("  {} on {}, a question from {}", visible(gap.id), visible(gap.target), visible(gap.agent)));
        page.quotation("", visibleBlock(model::abbreviate(gap.finding.message, depth.longestText)));
        page.line("    Asked " + model::formatTime(gap.firstSeen));
        return;
    }
    const std::string source =
        gap.kind == model::GapKind::Drift ? "a change around the gate" : "request " + visible(gap.request);
    page.line(fmt::format("  {} on {}, from {}", visible(gap.id), visible(gap.target), source));
    writeDigestFinding(page, gap.finding, depth);
    page.line(gap.count == 1 ? "    Seen " + model::formatTime(gap.firstSeen)
                             : fmt::format("    Seen {} times, from {} to {}", number(gap.count),
                                           model::formatTime(gap.firstSeen), model::formatTime(gap.lastSeen)));
}

void writeDigestRequest(Page& page, const model::RequestSummary& request, const DigestDepth& depth)
{
    page.line(fmt::format("  {} on {} ({}), from {} at {}: {}", visible(request.id), visible(request.target),
                          model::nameOf(request.statementClass), visible(request.agent),
                          model::formatTime(request.created), stateText(request.state)));
    if (depth.hasStatements) {
        page.quotation("", visible(request.excerpt));
    }
}

void writeDigestOverride(Page& page, const model::Override& approval, const DigestDepth& depth)
{
    writeDigestRequest(page, approval.request, depth);
    writeDigestItems(page, approval.faults, depth, writeDigestFinding);
    page.line(fmt::format("    Approved by {} at {}, because:", visible(approval.approver),
                          model::formatTime(approval.time)));
    page.quotation("", visibleBlock(model::abbreviate(approval.reason, depth.longestText)));
}

template <typename Item>
void writeDigestSection(Page& page, std::string_view title, const std::vector<Item>& items, const DigestDepth& depth,
                        void (*write)(Page&, const Item&, const DigestDepth&))
{
    page.heading(fmt::format("{}: {}", title, items.empty() ? "none" : number(std::ssize(items))));
    writeDigestItems(page, items, depth, write);
}

void writeDigest(Page& page, const model::Digest& digest, const DigestDepth& depth)
{
    page.line(fmt::format("From {} to {}", model::formatTime(digest.since), model::formatTime(digest.until)));
    writeDigestSection(page, "Open gaps", digest.gaps, depth, writeDigestGap);
    writeDigestSection(page, "Overridden violations", digest.overrides, depth, writeDigestOverride);
    writeDigestSection(page, "Requests that nobody answered", digest.unanswered, depth, writeDigestRequest);
}

} // namespace

std::string digestSummary(const model::Digest& digest)
{
    std::vector<std::string> parts;
    for (const auto& [count, noun] : {std::pair(std::ssize(digest.gaps), std::string_view("open gap")),
                                      {std::ssize(digest.overrides), "overridden violation"},
                                      {std::ssize(digest.unanswered), "unanswered request"}}) {
        if (count > 0) {
            parts.push_back(quantity(count, noun));
        }
    }
    return parts.empty() ? "nothing to report" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string renderGaps(const std::vector<model::Gap>& gaps, TerminalStyle style)
{
    Page page(style);
    writeDigestItems(page, gaps, {}, writeDigestGap);
    return page.text();
}

std::string renderGap(const model::Gap& gap, TerminalStyle style)
{
    Page page(style);
    writeDigestGap(page, gap, {});
    if (gap.finding.witness) {
        page.heading("Witness");
        page.quotation("", visibleBlock(*gap.finding.witness));
    }
    if (!gap.diff.empty()) {
        page.heading("What changed");
        page.quotation("", visibleBlock(gap.diff));
    }
    if (gap.offer) {
        page.heading(gap.offer->source == model::RuleSource::Agent ? "A rule that the agent proposes (unverified)"
                                                                   : "A rule drafted from what the policies allow");
        page.quotation("", visibleBlock(gap.offer->text));
    }
    return page.text();
}

std::string renderDigest(const model::Digest& digest, TerminalStyle style)
{
    Page page(style);
    writeDigest(page, digest, {});
    return page.text();
}

std::string renderDigestMail(const model::Digest& digest, std::string_view gate)
{
    Page page({});
    page.line("Gate " + visible(gate));
    writeDigest(page, digest, mailDepth);
    page.heading("Lines behind a bar quote others, agents among them. For the whole of it, run:");
    page.line("  countersign digest --since " + model::formatTime(digest.since));
    return page.text();
}

} // namespace countersign::report
