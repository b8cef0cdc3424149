#include "doctor/Report.h"

#include "model/Json.h"
#include "report/Page.h"
#include "report/Visible.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::doctor {
namespace {

struct Check {
    const char* name;
    const char* title;
    Section Report::*section;
};

constexpr auto checks =
    std::to_array<Check>({{"credentials", "Credentials that go round the gate", &Report::credentials},
                          {"separation", "The gate's files", &Report::separation},
                          {"keys", "Approvers' keys", &Report::keys},
                          {"role", "The gate's role", &Report::role},
                          {"twin", "The twin", &Report::twin}});

struct StatusWording {
    const char* name;
    const char* mark;
    report::Tone tone;
};

const StatusWording& wordingOf(Status status)
{
    static constexpr auto wordings = std::to_array<StatusWording>({{"clean", "✓", report::Tone::Good},
                                                                   {"unknown", "?", report::Tone::Doubt},
                                                                   {"found", "✗", report::Tone::Risk}});
    return wordings.at(static_cast<std::size_t>(status));
}

std::string tallyOf(const Findings& findings)
{
    const auto found = std::ranges::count(findings, Status::Found, &Finding::status);
    const auto unknown = std::ssize(findings) - found;
    std::vector<std::string> parts;
    if (found > 0) {
        parts.push_back(fmt::format("{} finding{}", found, found == 1 ? "" : "s"));
    }
    if (unknown > 0) {
        parts.push_back(fmt::format("{} unknown", unknown));
    }
    return parts.empty() ? "nothing found" : fmt::to_string(fmt::join(parts, ", "));
}

std::string placeOf(const Finding& finding)
{
    constexpr std::size_t mostShown = 8;
    if (finding.lines.empty()) {
        return finding.where;
    }
    std::vector<std::size_t> lines(finding.lines.begin(), finding.lines.end());
    lines.resize(std::min(lines.size(), mostShown));
    const std::size_t others = finding.lines.size() - lines.size();
    return fmt::format("{}, line{} {}{}", finding.where, lines.size() == 1 ? "" : "s", fmt::join(lines, ", "),
                       others == 0 ? "" : fmt::format(" and {} more", others));
}

void addSection(report::Page& page, std::string_view title, const Section& section)
{
    const StatusWording& wording = wordingOf(section.status());
    page.heading(fmt::format("{} {}: {}", wording.mark, title, tallyOf(section.findings)), wording.tone);
    for (auto finding = section.findings.begin(); finding != section.findings.end(); ++finding) {
        page.line("  " + report::visible(placeOf(*finding)), report::Tone::Strong);
        page.line((finding->status == Status::Unknown ? "    Unknown: " : "    ") + report::visible(finding->message));
        const auto next = std::next(finding);
        if (next == section.findings.end() || next->mend != finding->mend) {
            page.line("    To mend: " + report::visible(finding->mend));
        }
    }
    for (const std::string& note : section.notes) {
        page.line("  " + report::visible(note));
    }
}

model::Json jsonOf(const Finding& finding)
{
    return {{"status", wordingOf(finding.status).name},
            {"where", finding.where},
            {"lines", finding.lines},
            {"target", finding.target.empty() ? model::Json() : model::Json(finding.target)},
            {"message", finding.message},
            {"mend", finding.mend}};
}

} // namespace

Status Section::status() const
{
    return findings.empty() ? Status::Clean : std::ranges::max_element(findings, {}, &Finding::status)->status;
}

Status Report::status() const
{
    Status worst = Status::Clean;
    for (const Check& check : checks) {
        worst = std::max(worst, (this->*check.section).status());
    }
    return worst;
}

std::string renderText(const Report& report, report::TerminalStyle style)
{
    report::Page page(style);
    page.line(report::visible(report.source));
    Findings all;
    for (const Check& check : checks) {
        const Section& section = report.*check.section;
        addSection(page, check.title, section);
        all.insert(all.end(), section.findings.begin(), section.findings.end());
    }
    page.heading(all.empty() ? "No way round the gate was found in these places." : "In all: " + tallyOf(all) + ".",
                 wordingOf(report.status()).tone);
    return page.text();
}

std::string renderJson(const Report& report)
{
    model::Json json{{"status", wordingOf(report.status()).name}, {"source", report.source}};
    for (const Check& check : checks) {
        const Section& section = report.*check.section;
        model::Json findings = model::Json::array();
        for (const Finding& finding : section.findings) {
            findings.push_back(jsonOf(finding));
        }
        json["checks"][check.name] = {
            {"status", wordingOf(section.status()).name}, {"findings", std::move(findings)}, {"notes", section.notes}};
    }
    return model::dumpJson(std::move(json), 2) + '\n';
}

} // namespace countersign::doctor
